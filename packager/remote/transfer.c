#include "packager/remote/transfer.h"

#include "base/certificates.h"
#include "base/files.h"
#include "base/process.h"

#include <stdio.h>

enum { LONGEST_ERROR = 16 << 10, LARGE_BODY = 1 << 20, BUFFER_SIZE = 256 << 10, POLL_MS = 50 };

/* A server may take this long over a body that it has received. */
static const double stored_bytes_per_second = 20e6;

typedef struct exchange {
    const kp_transfer *transfer;
    CURL *handle;
    kp_http_answer answer;
    kp_buffer error;
    bool has_long_error, is_untrusted;
    uint64_t sent;
    kp_sha256_state *sent_digest;
} exchange;

static long status_of(const exchange *self)
{
    long status = 0;
    self->transfer->curl->easy_getinfo(self->handle, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static size_t receive(const char *bytes, size_t unit, size_t count, void *context)
{
    exchange *self = context;
    const kp_http_request *request = self->transfer->request;
    size_t size = unit * count;
    if (size == 0)
        return 0;
    if (!request->take || status_of(self) != 200) {
        kp_append(&self->error, bytes, size);
        self->has_long_error = self->error.size > LONGEST_ERROR;
        return self->has_long_error ? 0 : size;
    }
    if (size > request->limit - self->answer.taken) {
        self->answer.outcome = KP_HTTP_TOO_LONG;
        return 0;
    }
    self->answer.taken += size;
    kp_note_bytes(self->transfer->health, size);
    if (request->take(request->context, bytes, size))
        return size;
    self->answer.outcome = KP_HTTP_STOPPED;
    return 0;
}

/* The last part is held back if the bytes have changed, so that the server keeps none of them. */
static bool is_body_unchanged(exchange *self, const char *bytes, size_t size)
{
    const kp_http_request *request = self->transfer->request;
    if (!self->sent_digest)
        self->sent_digest = kp_start_sha256();
    kp_add_to_sha256(self->sent_digest, bytes, size);
    if (self->sent + size < request->body->size)
        return true;
    kp_sha256 digest = kp_finish_sha256(self->sent_digest);
    self->sent_digest = NULL;
    return kp_same_sha256(digest, request->body_digest);
}

static size_t supply(char *bytes, size_t unit, size_t count, void *context)
{
    exchange *self = context;
    const kp_object_bytes *body = self->transfer->request->body;
    uint64_t left = body->size - self->sent;
    size_t size = left < unit * count ? (size_t)left : unit * count;
    if (size > 0 && (!body->read(body->context, self->sent, bytes, size) ||
                     !is_body_unchanged(self, bytes, size))) {
        self->answer.outcome = KP_HTTP_STOPPED;
        return CURL_READFUNC_ABORT;
    }
    self->sent += size;
    kp_note_bytes(self->transfer->health, size);
    return size;
}

/* libcurl starts again if the server had closed a kept connection. */
static int rewind_body(void *context, curl_off_t offset, int origin)
{
    exchange *self = context;
    if (offset != 0 || origin != SEEK_SET)
        return CURL_SEEKFUNC_CANTSEEK;
    if (self->sent_digest)
        kp_finish_sha256(self->sent_digest);
    self->sent_digest = NULL;
    self->sent = 0;
    return CURL_SEEKFUNC_OK;
}

#define SET(option, value) self->transfer->curl->easy_setopt(self->handle, CURLOPT_##option, value)

/* The static program's libcurl knows only where Debian keeps its certificates. */
static const char *find_authorities(const exchange *self)
{
    static const char *const others[] = {"/etc/pki/tls/certs/ca-bundle.crt",
                                         "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"};
    char *usual = NULL;
    kp_stamp stamp;
    self->transfer->curl->easy_getinfo(self->handle, CURLINFO_CAINFO, &usual);
    if (usual && kp_look(usual, &stamp) != KP_FILE)
        for (size_t i = 0; i < KP_COUNT(others); i++)
            if (kp_look(others[i], &stamp) == KP_FILE)
                return others[i];
    return NULL;
}

/* This runs before the request, with its credentials, is sent. */
static int check_peer(void *context, const char *peer, const char *local, int peer_port,
                      int local_port)
{
    (void)peer, (void)local, (void)peer_port, (void)local_port;
    exchange *self = context;
    const struct curl_tlssessioninfo *tls = NULL;
    self->transfer->curl->easy_getinfo(self->handle, CURLINFO_TLS_SSL_PTR, &tls);
    if (tls && tls->backend == CURLSSLBACKEND_SCHANNEL)
        self->is_untrusted = !tls->internals || !kp_is_trusted_by_schannel(
                                                    tls->internals, self->transfer->address.name);
    return self->is_untrusted ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

static void set_up_tls(exchange *self)
{
    const char *authorities = self->transfer->server->authorities;
    if (!authorities)
        authorities = find_authorities(self);
    if (authorities) {
        SET(CAINFO, authorities);
    } else {
        SET(PREREQFUNCTION, check_peer);
        SET(PREREQDATA, self);
    }
    /* Windows would otherwise refuse a studio's own authority for having no revocation list. */
    SET(SSL_OPTIONS, (long)CURLSSLOPT_REVOKE_BEST_EFFORT);
}

static void add_credentials(kp_arena *arena, exchange *self, kp_strings *headers)
{
    const kp_remote_server *server = self->transfer->server;
    const kp_http_request *request = self->transfer->request;
    if (server->is_s3) {
        const char *reading = request->take ? "GET" : "HEAD";
        kp_s3_request signed_request = {
            .method = request->body ? "PUT" : reading,
            .host = self->transfer->address.host,
            .path = self->transfer->address.path,
            .body = request->body ? request->body_digest : kp_sha256_of("", 0),
            .time = time(NULL),
        };
        if (server->keys.id)
            kp_sign_s3_request(arena, &server->keys, &signed_request, headers);
    } else if (server->token) {
        KP_PUSH(headers, kp_arena_format(arena, "Authorization: Bearer %s", server->token));
    } else if (server->address.user) {
        SET(USERNAME, server->address.user);
        SET(PASSWORD, server->address.password);
    } else {
        SET(NETRC, (long)CURL_NETRC_OPTIONAL);
    }
}

static void set_up_body(exchange *self, kp_strings *headers)
{
    uint64_t size = self->transfer->request->body->size;
    SET(UPLOAD, 1L);
    SET(INFILESIZE_LARGE, (curl_off_t)size);
    SET(READFUNCTION, supply);
    SET(READDATA, self);
    SET(SEEKFUNCTION, rewind_body);
    SET(SEEKDATA, self);
    SET(EXPECT_100_TIMEOUT_MS, 300L);
    KP_PUSH(headers, "Content-Type: application/octet-stream");
    /* Asking first costs a round trip, which only a large body is worth. */
    if (size < LARGE_BODY)
        KP_PUSH(headers, "Expect:");
}

/* Returns the headers, which must outlive the handle. */
static struct curl_slist *set_up(kp_arena *arena, exchange *self)
{
    const kp_transfer *transfer = self->transfer;
    SET(URL, kp_format_address(arena, &transfer->address));
    SET(USERAGENT, "keapack");
    SET(HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    SET(NOSIGNAL, 1L);
    /* Giving up must not wait for a name server. */
    SET(QUICK_EXIT, 1L);
    SET(WRITEFUNCTION, receive);
    SET(WRITEDATA, self);
    if (transfer->request->limit >= LARGE_BODY * 2)
        SET(BUFFERSIZE, (long)BUFFER_SIZE);
    if (transfer->address.is_secure)
        set_up_tls(self);

    kp_strings headers = {0};
    if (transfer->has_credentials)
        add_credentials(arena, self, &headers);
    if (transfer->request->body)
        set_up_body(self, &headers);
    else if (!transfer->request->take)
        SET(NOBODY, 1L);
    struct curl_slist *list = NULL;
    KP_EACH (header, &headers) {
        list = transfer->curl->slist_append(list, *header);
        if (!list)
            kp_run_out_of_memory();
    }
    free(headers.items);
    SET(HTTPHEADER, list);
    return list;
}

static CURLcode wait_for_end(exchange *self)
{
    const kp_transfer *transfer = self->transfer;
    const kp_object_bytes *body = transfer->request->body;
    double time_to_store = body ? (double)body->size / stored_bytes_per_second : 0;
    while (!kp_is_cancelled(transfer->progress) &&
           kp_worst_trouble(transfer->health) != KP_GIVEN_UP) {
        double since = kp_seconds();
        int count = 0;
        if (transfer->curl->multi_perform(transfer->connection, &count) != CURLM_OK)
            return CURLE_FAILED_INIT;
        const CURLMsg *end = transfer->curl->multi_info_read(transfer->connection, &count);
        if (end)
            return end->data.result;
        transfer->curl->multi_poll(transfer->connection, NULL, 0, POLL_MS, NULL);
        double now = kp_seconds();
        if (body && self->sent == body->size && time_to_store > POLL_MS / 1000.0)
            time_to_store -= now - since;
        else
            kp_note_wait(transfer->health, since, now);
    }
    self->answer.outcome = KP_HTTP_STOPPED;
    return CURLE_ABORTED_BY_CALLBACK;
}

/* libcurl's longer messages are not used, since they may quote an address with its password. */
static void explain(exchange *self, CURLcode code)
{
    kp_http_answer *answer = &self->answer;
    answer->problem = self->transfer->curl->easy_strerror(code);
    answer->outcome = KP_HTTP_UNUSABLE;
    switch (code) {
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
        answer->problem = "its certificate cannot be verified";
        answer->cure = "check the host's name, or set SSL_CERT_FILE to the file of the authority "
                       "that signed it; CURL_CA_BUNDLE overrides that, as does AWS_CA_BUNDLE on S3";
        break;
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_URL_MALFORMAT:
        answer->cure = "check the server, and its address in " KP_REMOTE_VARIABLE;
        break;
    default:
        answer->outcome = KP_HTTP_BROKEN;
        answer->cure = "check the server and the network";
    }
}

static const char *read_answer(kp_arena *arena, exchange *self, CURLcode code)
{
    const kp_curl_library *curl = self->transfer->curl;
    kp_http_answer *answer = &self->answer;
    answer->status = status_of(self);
    answer->code = kp_find_s3_code(kp_buffer_text(&self->error));
    /* A server that refuses a body may close the connection on it. */
    bool is_status_enough = self->has_long_error || answer->status >= 400;
    if (answer->outcome == KP_HTTP_ANSWERED && code != CURLE_OK && !is_status_enough)
        explain(self, self->is_untrusted ? CURLE_PEER_FAILED_VERIFICATION : code);

    curl_off_t length = -1;
    char *redirect = NULL;
    curl->easy_getinfo(self->handle, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
    curl->easy_getinfo(self->handle, CURLINFO_REDIRECT_URL, &redirect);
    answer->length = length;
    return redirect ? kp_arena_string(arena, redirect) : NULL;
}

kp_http_answer kp_run_transfer(kp_arena *arena, const kp_transfer *transfer, const char **redirect)
{
    /* A new handle remembers no credentials. The connection outlives it. */
    const kp_curl_library *curl = transfer->curl;
    exchange self = {.transfer = transfer, .handle = curl->easy_init()};
    if (!self.handle)
        kp_run_out_of_memory();
    struct curl_slist *headers = set_up(arena, &self);
    bool is_added = curl->multi_add_handle(transfer->connection, self.handle) == CURLM_OK;
    *redirect = read_answer(arena, &self, is_added ? wait_for_end(&self) : CURLE_FAILED_INIT);

    curl->multi_remove_handle(transfer->connection, self.handle);
    curl->easy_cleanup(self.handle);
    curl->slist_free_all(headers);
    kp_buffer_free(&self.error);
    if (self.sent_digest)
        kp_finish_sha256(self.sent_digest);
    return self.answer;
}
