/* libmicrohttpd, loaded when the editor starts. Linking it would bring in GnuTLS, which adds
 * milliseconds to the start of every other command. */
#pragma once

#include "base/diag.h"

#include <microhttpd.h>

#define KP_HTTP_FUNCTIONS(each)                                                                    \
    each(start_daemon) each(stop_daemon) each(lookup_connection_value)                             \
        each(get_connection_values_n) each(create_response_from_buffer) each(add_response_header)  \
            each(queue_response) each(destroy_response)

#define KP_DECLARE_HTTP_FUNCTION(name) __typeof__(MHD_##name) *(name);

typedef struct kp_http_library {
    KP_HTTP_FUNCTIONS(KP_DECLARE_HTTP_FUNCTION)
} kp_http_library;

bool kp_load_http_library(kp_http_library *library, kp_diag *diag);
