#include "packager/editor/http.h"

#include "base/clock.h"
#include "base/text.h"
#include "packager/editor/guard.h"
#include "packager/editor/http_library.h"
#include "packager/editor/messages.h"
#include "packager/editor/routes.h"
#include "packager/editor/upload.h"

enum { MOST_CONNECTIONS = 128, IDLE_SECONDS = 120, HEADER_ROOM = 65536, LAST_MILLISECONDS = 500 };

struct kp_server {
    kp_editor *editor;
    kp_http_library library;
    kp_guard guard;
    struct MHD_Daemon *daemon;
    atomic_uint answering;
    const char *address, *ticket_address;
    kp_arena arena;
};

typedef struct request {
    const kp_http_library *library;
    struct MHD_Connection *connection;
    kp_exchange x;
    const kp_route *route;
    kp_buffer body;
    uint64_t received;
} request;

/* Only the page may run scripts. An SVG that is opened by its address stays a picture. */
static void add_headers(const request *r, struct MHD_Response *response)
{
    const kp_exchange *x = &r->x;
    const char *type = x->media_type ? x->media_type : "application/json";
    const char *const headers[][2] = {
        {"Content-Type", type},
        {"Content-Security-Policy",
         kp_equal(type, KP_PAGE_TYPE)
             ? "frame-ancestors 'none'"
             : "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
               "frame-ancestors 'none'"},
        {"Cache-Control", x->never_changes ? "private, max-age=31536000, immutable" : "no-store"},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "same-origin"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Cross-Origin-Opener-Policy", "same-origin"},
    };
    for (size_t i = 0; i < KP_COUNT(headers); i++)
        r->library->add_response_header(response, headers[i][0], headers[i][1]);
}

static enum MHD_Result respond(request *r, const char *location)
{
    kp_exchange *x = &r->x;
    if (x->failure) {
        kp_truncate(&x->bytes, 0);
        x->media_type = NULL;
        x->never_changes = false;
        if (!x->json)
            x->json = json_pack("{so}", "messages", kp_messages_json(&x->diag, NULL));
    }
    if (x->json)
        kp_append_json(&x->bytes, x->json);
    struct MHD_Response *response = r->library->create_response_from_buffer(
        x->bytes.size, x->bytes.data, MHD_RESPMEM_MUST_FREE);
    if (!response)
        return MHD_NO;
    x->bytes = (kp_buffer){0};
    add_headers(r, response);
    if (location)
        r->library->add_response_header(response, "Location", location);
    kp_http_status status = x->failure ? x->failure : location ? KP_HTTP_SEE_OTHER : KP_HTTP_OK;
    enum MHD_Result result = r->library->queue_response(r->connection, status, response);
    r->library->destroy_response(response);
    return result;
}

static const char *header(const request *r, const char *name)
{
    return r->library->lookup_connection_value(r->connection, MHD_HEADER_KIND, name);
}

/* One that is not UTF-8, or that holds a NUL, counts as absent. */
static enum MHD_Result take_argument(void *arguments, enum MHD_ValueKind kind, const char *key,
                                     size_t key_size, const char *value, size_t size)
{
    (void)kind;
    if (value && strlen(key) == key_size && strlen(value) == size)
        kp_json_set(arguments, key, json_string(value));
    return MHD_YES;
}

static bool check_size(request *r, uint64_t size)
{
    uint64_t limit = r->route->body == KP_FILE_BODY ? KP_LARGEST_UPLOAD : KP_LARGEST_REQUEST;
    return size <= limit || kp_refuse(&r->x, KP_HTTP_TOO_LARGE, "the %s is past the limit of %s",
                                      r->route->body == KP_FILE_BODY ? "file" : "request",
                                      kp_format_size(limit).text);
}

static bool choose_route(request *r, const char *path, const char *method)
{
    r->route = kp_find_route(path);
    if (!r->route)
        return kp_refuse(&r->x, KP_HTTP_NOT_FOUND, "the editor has no such address");
    const char *expected = r->route->body ? "POST" : "GET";
    if (!kp_equal(method, expected))
        return kp_refuse(&r->x, KP_HTTP_WRONG_METHOD, "this address takes %s", expected);
    const char *length = header(r, "Content-Length");
    return check_size(r, length ? strtoull(length, NULL, 10) : 0);
}

/* A request that the guards refuse is answered before any of its body is read. */
static enum MHD_Result begin(kp_server *server, request *r, const char *path, const char *method)
{
    kp_exchange *x = &r->x;
    kp_caller caller = {header(r, "Host"), header(r, "Origin"), path};
    kp_admission admission = kp_admit(&server->guard, &caller, &x->diag);
    if (admission == KP_GAVE_TICKET)
        return respond(r, server->address);
    if (admission == KP_TURNED_AWAY)
        x->failure = KP_HTTP_FORBIDDEN;
    if (x->failure || !choose_route(r, caller.path, method))
        return respond(r, NULL);
    x->arguments = json_object();
    r->library->get_connection_values_n(r->connection, MHD_GET_ARGUMENT_KIND, take_argument,
                                        x->arguments);
    if (r->route->body == KP_FILE_BODY)
        kp_follow_route(&(kp_route){.with_view = kp_begin_upload, .failure = KP_HTTP_CONFLICT}, x);
    return MHD_YES;
}

/* After a failure the rest is read and dropped, since a browser shows no answer before that. */
static void take_body(request *r, const char *bytes, size_t size)
{
    r->received += size;
    if (r->x.failure || !check_size(r, r->received))
        return;
    if (r->route->body == KP_JSON_BODY)
        kp_append(&r->body, bytes, size);
    else if (r->route->body == KP_FILE_BODY && !kp_continue_upload(&r->x, bytes, size))
        r->x.failure = KP_HTTP_CONFLICT;
}

static bool parse_body(request *r)
{
    json_error_t error;
    json_decref(r->x.arguments);
    r->x.arguments =
        r->body.size ? json_loadb(r->body.data, r->body.size, 0, &error) : json_object();
    return json_is_object(r->x.arguments) ||
           kp_refuse(&r->x, KP_HTTP_BAD_REQUEST, "the request is no JSON object");
}

static enum MHD_Result serve(void *context, struct MHD_Connection *connection, const char *path,
                             const char *method, const char *version, const char *bytes,
                             size_t *size, void **slot)
{
    (void)version;
    kp_server *server = context;
    request *r = *slot;
    if (!r) {
        *slot = r = kp_alloc(1, sizeof *r);
        *r = (request){&server->library, connection, {server->editor}};
        server->answering++;
        return begin(server, r, path, method);
    }
    if (*size) {
        take_body(r, bytes, *size);
        *size = 0;
        return MHD_YES;
    }
    if (!r->x.failure && (r->route->body != KP_JSON_BODY || parse_body(r)))
        kp_follow_route(r->route, &r->x);
    kp_end_upload(&r->x);
    return respond(r, NULL);
}

static void end(void *context, struct MHD_Connection *connection, void **slot,
                enum MHD_RequestTerminationCode why)
{
    (void)connection;
    (void)why;
    request *r = *slot;
    if (!r)
        return;
    kp_end_upload(&r->x);
    json_decref(r->x.arguments);
    json_decref(r->x.json);
    kp_buffer_free(&r->x.bytes);
    kp_diag_free(&r->x.diag);
    kp_arena_free(&r->x.arena);
    kp_buffer_free(&r->body);
    free(r);
    *slot = NULL;
    ((kp_server *)context)->answering--;
}

static const char *address_with(kp_server *server, const kp_secret *secret)
{
    return kp_arena_format(&server->arena, "http://127.0.0.1:%u/%s/", server->guard.port,
                           secret->text);
}

static bool listen_and_serve(kp_server *server, kp_diag *diag)
{
    kp_guard *guard = &server->guard;
    if (!kp_make_secret(&guard->token, diag) || !kp_make_secret(&guard->ticket, diag))
        return false;
    int listener = kp_listen_on_loopback(&guard->port, diag);
    if (listener < 0)
        return false;
    server->address = address_with(server, &guard->token);
    server->ticket_address = address_with(server, &guard->ticket);
    struct MHD_OptionItem options[] = {{MHD_OPTION_LISTEN_SOCKET, listener},
                                       {MHD_OPTION_CONNECTION_LIMIT, MOST_CONNECTIONS},
                                       {MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS},
                                       {MHD_OPTION_CONNECTION_MEMORY_LIMIT, HEADER_ROOM},
                                       {MHD_OPTION_END}};
    server->daemon = server->library.start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
        serve, server, MHD_OPTION_NOTIFY_COMPLETED, end, server, MHD_OPTION_ARRAY, options,
        MHD_OPTION_END);
    return server->daemon || kp_fail(diag, KP_NOWHERE, "cannot start the editor's server");
}

kp_server *kp_start_server(kp_editor *editor, unsigned port, kp_diag *diag)
{
    kp_server *server = kp_alloc(1, sizeof *server);
    server->editor = editor;
    server->guard.port = port;
    if (kp_load_http_library(&server->library, diag) && listen_and_serve(server, diag))
        return server;
    kp_stop_server(server);
    return NULL;
}

void kp_stop_server(kp_server *server)
{
    /* The library drops answers that are on their way, such as the one to `quit`. */
    for (int waited = 0; server->answering && waited < LAST_MILLISECONDS; waited++)
        kp_sleep(1);
    if (server->daemon)
        server->library.stop_daemon(server->daemon);
    kp_arena_free(&server->arena);
    free(server);
}

const char *kp_server_address(const kp_server *server, bool works_once)
{
    return works_once ? server->ticket_address : server->address;
}
