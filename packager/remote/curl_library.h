/* libcurl, loaded at the first request. Linking it would bring in thirty libraries, which add
 * milliseconds to the start of every command. */
#pragma once

#include "base/diag.h"

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>

#define KP_CURL_FUNCTIONS(each)                                                                    \
    each(global_init) each(easy_init) each(easy_cleanup) each(easy_setopt) each(easy_getinfo)      \
        each(easy_strerror) each(slist_append) each(slist_free_all) each(multi_init)               \
            each(multi_cleanup) each(multi_add_handle) each(multi_remove_handle)                   \
                each(multi_perform) each(multi_poll) each(multi_info_read)

#define KP_DECLARE_CURL_FUNCTION(name) __typeof__(curl_##name) *(name);

typedef struct kp_curl_library {
    KP_CURL_FUNCTIONS(KP_DECLARE_CURL_FUNCTION)
} kp_curl_library;

bool kp_load_curl_library(kp_curl_library *library, kp_diag *diag);
