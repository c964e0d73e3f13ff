/* Which functions answer which request. */
#pragma once

#include "packager/editor/exchange.h"

typedef enum kp_body_kind { KP_NO_BODY, KP_JSON_BODY, KP_FILE_BODY } kp_body_kind;

typedef struct kp_route {
    const char *path;
    kp_handler *with_view;  /* runs on the main thread; may be NULL */
    kp_handler *afterwards; /* runs on the connection's thread; may be NULL */
    kp_body_kind body;      /* a request with one is a POST, and any other is a GET */
    kp_http_status failure;
} kp_route;

/* NULL if there is none. */
const kp_route *kp_find_route(const char *path);

/* On failure, `x->failure` is set. */
bool kp_follow_route(const kp_route *route, kp_exchange *x);

kp_handler kp_answer_catalog, kp_answer_tags, kp_answer_match;
kp_handler kp_answer_skus, kp_answer_why, kp_answer_references;
kp_handler kp_describe_asset, kp_measure_asset, kp_answer_selection, kp_answer_world;
kp_handler kp_find_preview, kp_answer_thumbnail, kp_answer_picture, kp_answer_sound, kp_answer_text;
kp_handler kp_answer_edit, kp_answer_upload, kp_answer_undo, kp_answer_redo;
kp_handler kp_check_build, kp_answer_build, kp_answer_cancel;
