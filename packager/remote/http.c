#include "packager/remote/http.h"

#include "base/clock.h"
#include "base/process.h"
#include "base/text.h"
#include "base/threads.h"
#include "packager/remote/transfer.h"

enum { MOST_REDIRECTS = 5, MOST_TRIES = 3, FIRST_PAUSE_MS = 50 };

struct kp_http_client {
    const kp_remote_server *server;
    kp_health *health;
    kp_progress progress;
    kp_mutex *mutex;
    bool is_loaded;
    kp_curl_library curl;
    KP_ARRAY(CURLM *) idle;
};

kp_http_client *kp_new_http_client(const kp_remote_server *server, kp_health *health,
                                   kp_progress progress)
{
    kp_http_client *client = kp_alloc(1, sizeof *client);
    *client = (kp_http_client){server, health, progress, kp_new_mutex()};
    return client;
}

void kp_free_http_client(kp_http_client *client)
{
    KP_EACH (connection, &client->idle)
        client->curl.multi_cleanup(*connection);
    free(client->idle.items);
    kp_free_mutex(client->mutex);
    free(client);
}

static bool load(kp_http_client *client)
{
    kp_diag diag = {0};
    client->is_loaded = kp_load_curl_library(&client->curl, &diag);
    if (!client->is_loaded)
        kp_note_trouble(client->health, KP_GIVEN_UP, diag.messages.items[0].cure,
                        "cannot be used: %s", diag.messages.items[0].cause);
    kp_diag_free(&diag);
    return client->is_loaded;
}

/* NULL if libcurl cannot be had. */
static CURLM *take_connection(kp_http_client *client)
{
    CURLM *connection = NULL;
    kp_enter(client->mutex);
    if (client->is_loaded || load(client)) {
        connection = client->idle.count > 0 ? client->idle.items[--client->idle.count]
                                            : client->curl.multi_init();
        if (!connection)
            kp_run_out_of_memory();
    }
    kp_leave(client->mutex);
    return connection;
}

/* Moves the transfer to `redirect`. Returns NULL, or else why it must not go there. */
static const char *follow(kp_arena *arena, kp_transfer *transfer, const char *redirect)
{
    kp_address next;
    if (kp_parse_address(arena, redirect, &next))
        return "it redirects to something other than an HTTP address";
    if (transfer->address.is_secure && !next.is_secure)
        return "it redirects from https to http";
    if (next.is_secure != transfer->address.is_secure ||
        !kp_equal(next.host, transfer->address.host))
        transfer->has_credentials = false;
    transfer->address = next;
    return NULL;
}

static bool is_redirect(const kp_transfer *transfer, long status)
{
    /* S3 signs for one address. After a PUT, 303 points to a page about it. */
    return !transfer->server->is_s3 &&
           (status == 301 || status == 302 || status == 307 || status == 308 ||
            (status == 303 && !transfer->request->body));
}

static kp_http_answer send_once(kp_arena *arena, kp_transfer transfer)
{
    for (int count = 0;; count++) {
        const char *redirect = NULL;
        kp_http_answer answer = kp_run_transfer(arena, &transfer, &redirect);
        if (answer.outcome != KP_HTTP_ANSWERED || !redirect ||
            !is_redirect(&transfer, answer.status))
            return answer;
        answer.problem = count == MOST_REDIRECTS ? "it redirects too many times"
                                                 : follow(arena, &transfer, redirect);
        if (answer.problem) {
            answer.outcome = KP_HTTP_UNUSABLE;
            answer.cure = "set " KP_REMOTE_VARIABLE " to the address that holds the cache";
            return answer;
        }
    }
}

/* S3 fails a few requests in normal use, and expects them again. */
static bool is_worth_repeating(const kp_http_answer *answer)
{
    long status = answer->status;
    if (answer->outcome == KP_HTTP_BROKEN)
        return answer->taken == 0;
    return answer->outcome == KP_HTTP_ANSWERED &&
           (status == 429 || status == 500 || (status >= 502 && status <= 504));
}

kp_http_answer kp_send_request(kp_http_client *client, const kp_http_request *request)
{
    kp_transfer transfer = {
        .curl = &client->curl,
        .connection = take_connection(client),
        .server = client->server,
        .health = client->health,
        .progress = client->progress,
        .request = request,
        .address = client->server->address,
        .has_credentials = true,
    };
    if (!transfer.connection)
        return (kp_http_answer){.outcome = KP_HTTP_STOPPED};
    kp_arena arena = {0};
    kp_sha256_text name = kp_format_sha256(request->name);
    transfer.address.path =
        kp_arena_format(&arena, "%s/%s/%s", transfer.address.path, request->folder, name.text);

    kp_http_answer answer = send_once(&arena, transfer);
    for (unsigned tries = 1; tries < MOST_TRIES && is_worth_repeating(&answer); tries++) {
        double since = kp_seconds();
        kp_sleep(FIRST_PAUSE_MS * tries * tries);
        kp_note_wait(client->health, since, kp_seconds());
        answer = send_once(&arena, transfer);
    }
    if (answer.outcome == KP_HTTP_ANSWERED && !is_worth_repeating(&answer))
        kp_note_reply(client->health);

    kp_arena_free(&arena);
    kp_enter(client->mutex);
    KP_PUSH(&client->idle, transfer.connection);
    kp_leave(client->mutex);
    return answer;
}
