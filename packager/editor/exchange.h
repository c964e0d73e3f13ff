/* One request of the page, and its answer. */
#pragma once

#include "packager/editor/editor.h"
#include "packager/formats/json.h"
#include "packager/report/data.h"

enum { KP_LARGEST_REQUEST = 32000000, KP_LARGEST_UPLOAD = 1000000000 };

typedef enum kp_http_status {
    KP_HTTP_OK = 200,
    KP_HTTP_SEE_OTHER = 303,
    KP_HTTP_BAD_REQUEST = 400,
    KP_HTTP_FORBIDDEN = 403,
    KP_HTTP_NOT_FOUND = 404,
    KP_HTTP_WRONG_METHOD = 405,
    KP_HTTP_CONFLICT = 409,
    KP_HTTP_TOO_LARGE = 413,
    KP_HTTP_UNDECODABLE = 422,
    KP_HTTP_UNAVAILABLE = 503
} kp_http_status;

typedef struct kp_exchange {
    kp_editor *editor;
    json_t *arguments; /* the query's strings, or the fields of the body */
    struct kp_upload *upload;
    void *carried; /* in the arena, from the first half of a route to the second */

    /* The answer is `json`, or else `bytes` of `media_type`. A failure's is made from `diag`. */
    json_t *json;
    kp_buffer bytes;
    const char *media_type; /* NULL for JSON */
    bool never_changes;
    kp_http_status failure; /* 0 for the route's usual one */
    kp_diag diag;
    kp_arena arena;
} kp_exchange;

typedef bool kp_handler(kp_exchange *x);

/* Adds an error, and gives false. */
#define kp_refuse(x, status, ...)                                                                  \
    ((x)->failure = (status), kp_fail(&(x)->diag, KP_NOWHERE, __VA_ARGS__))

/* NULL or 0 where there is no such argument. */
const char *kp_optional_text(const kp_exchange *x, const char *key);
uint64_t kp_optional_number(const kp_exchange *x, const char *key);

/* NULL, with an error, if there is none. */
const char *kp_required_text(kp_exchange *x, const char *key);

/* Fails unless it is a list of at least `fewest` strings. The list is in the arena. */
bool kp_required_list(kp_exchange *x, const char *key, size_t fewest, kp_strings *list);

/* The asset that the argument `name` gives. KP_NONE, with an error, if there is none. */
uint32_t kp_required_asset(kp_exchange *x, const kp_catalog *catalog);

/* Adds the words to an open object, and makes that the answer. It frees the rest of `data`. */
void kp_finish_data(kp_exchange *x, kp_data *data);

void kp_append_json(kp_buffer *out, const json_t *value);

static inline json_t *kp_json_count(uint64_t count)
{
    return json_integer((json_int_t)count);
}

/* These release `value`. */
static inline void kp_json_set(json_t *object, const char *key, json_t *value)
{
    json_object_set_new(object, key, value);
}

static inline void kp_json_push(json_t *list, json_t *value)
{
    json_array_append_new(list, value);
}
