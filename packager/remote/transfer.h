/* One request to one address, through libcurl. Only http.c uses it. */
#pragma once

#include "packager/remote/curl_library.h"
#include "packager/remote/http.h"

typedef struct kp_transfer {
    const kp_curl_library *curl;
    CURLM *connection;
    const kp_remote_server *server;
    kp_health *health;
    kp_progress progress;
    const kp_http_request *request;
    kp_address address;
    bool has_credentials;
} kp_transfer;

/* `*redirect` is where the answer points, or NULL. */
kp_http_answer kp_run_transfer(kp_arena *arena, const kp_transfer *transfer, const char **redirect);
