#include "packager/editor/status.h"

#include "base/process.h"
#include "packager/editor/exchange.h"

enum { LONGEST_WAIT = 25 };

void kp_open_status(kp_status *status)
{
    *status = (kp_status){kp_new_mutex(), kp_new_condition(), json_object()};
}

void kp_close_status(kp_status *status)
{
    json_decref(status->fields);
    kp_free_condition(status->changed);
    kp_free_mutex(status->mutex);
}

void kp_stop_status(kp_status *status)
{
    kp_enter(status->mutex);
    status->is_stopped = true;
    kp_notify_all(status->changed);
    kp_leave(status->mutex);
}

void kp_post_status(kp_status *status, json_t *fields)
{
    kp_enter(status->mutex);
    json_object_update_new(status->fields, fields);
    json_object_set_new(status->fields, "serial", json_integer((json_int_t)++status->serial));
    kp_notify_all(status->changed);
    kp_leave(status->mutex);
}

void kp_await_status(kp_status *status, uint64_t known, kp_buffer *out)
{
    double end = kp_seconds() + LONGEST_WAIT;
    kp_enter(status->mutex);
    while (!status->is_stopped && (!json_object_get(status->fields, "catalog") ||
                                   (status->serial == known && kp_seconds() < end)))
        kp_await(status->changed, status->mutex, LONGEST_WAIT / 5.0);
    kp_append_json(out, status->fields);
    kp_leave(status->mutex);
}
