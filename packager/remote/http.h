/* Requests to a server on kept connections, with their credentials and redirects. */
#pragma once

#include "packager/remote/health.h"
#include "packager/remote/remote.h"
#include "packager/remote/s3.h"

typedef struct kp_http_client kp_http_client;

kp_http_client *kp_new_http_client(const kp_remote_server *server, kp_health *health,
                                   kp_progress progress);
void kp_free_http_client(kp_http_client *client);

/* It is a PUT if it has a body, a GET if it has a taker, and otherwise a HEAD. */
typedef struct kp_http_request {
    const char *folder; /* "ac" or "cas" */
    kp_sha256 name;
    const kp_object_bytes *body;
    kp_sha256 body_digest; /* a body that turns out to have another is not completed */
    kp_object_taker *take; /* gets the body of a 200 answer, and of no other */
    void *context;
    uint64_t limit; /* of the bytes to take */
} kp_http_request;

typedef enum kp_http_outcome {
    KP_HTTP_ANSWERED,
    KP_HTTP_STOPPED,  /* cancelled, given up, or ended by the request's own functions */
    KP_HTTP_TOO_LONG, /* the body went past the limit */
    KP_HTTP_BROKEN,   /* no whole answer came; another try may do better */
    KP_HTTP_UNUSABLE, /* no other request would do better */
} kp_http_outcome;

typedef struct kp_http_answer {
    kp_http_outcome outcome;
    long status;
    int64_t length; /* as announced, or -1 */
    uint64_t taken;
    kp_s3_code code;
    const char *problem, *cure; /* for the last two outcomes; they are constants */
} kp_http_answer;

kp_http_answer kp_send_request(kp_http_client *client, const kp_http_request *request);
