/* The `state` that each page waits on: one JSON object, which any thread may amend or read. */
#pragma once

#include "base/buffer.h"
#include "base/threads.h"

#include <jansson.h>

typedef struct kp_status {
    kp_mutex *mutex;
    kp_condition *changed;
    json_t *fields;
    uint64_t serial;
    bool is_stopped;
} kp_status;

void kp_open_status(kp_status *status);
void kp_close_status(kp_status *status);

/* Ends every wait, now and later. */
void kp_stop_status(kp_status *status);

/* Replaces these fields, and releases the object, of which the caller must keep no part. */
void kp_post_status(kp_status *status, json_t *fields);

/* Appends it once the project has been read, and the serial is not `known`, or some time has
 * passed. A serial is never 0. */
void kp_await_status(kp_status *status, uint64_t known, kp_buffer *out);
