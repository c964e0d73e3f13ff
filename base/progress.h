/* How a long stage tells its caller where it is, and learns that it should stop. */
#pragma once

#include "base/diag.h"

#include <stdatomic.h>

typedef struct kp_progress {
    /* May be NULL. Never called from two threads at once. `total` is 0 while unknown. */
    void (*report)(void *context, const char *activity, uint64_t done, uint64_t total);
    void *context;
    const atomic_bool *cancelled; /* may be NULL; any thread may set it */
} kp_progress;

static inline void kp_report_progress(kp_progress progress, const char *activity, uint64_t done,
                                      uint64_t total)
{
    if (progress.report)
        progress.report(progress.context, activity, done, total);
}

static inline bool kp_is_cancelled(kp_progress progress)
{
    return progress.cancelled && atomic_load(progress.cancelled);
}

/* Fails, with an error, once the work has been cancelled. */
static inline bool kp_check_not_cancelled(kp_progress progress, kp_diag *diag)
{
    return !kp_is_cancelled(progress) || kp_fail(diag, KP_NOWHERE, "the request was cancelled");
}
