/* How a long stage tells the command layer where it is. */
#pragma once

#include <stdint.h>

typedef struct kp_progress {
    /* May be NULL. Never called from two threads at once. `total` is 0 while unknown. */
    void (*report)(void *context, const char *activity, uint64_t done, uint64_t total);
    void *context;
} kp_progress;

static inline void kp_report_progress(kp_progress progress, const char *activity, uint64_t done,
                                      uint64_t total)
{
    if (progress.report)
        progress.report(progress.context, activity, done, total);
}
