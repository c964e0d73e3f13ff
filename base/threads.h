/* Work spread over threads, with results taken in order so that they do not depend on timing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Items are numbered from 0. The caller keeps scratch for each of `jobs` workers, and room for a
 * result in each of kp_pipeline_slots(jobs) slots, which bounds the memory in use. */
typedef struct kp_pipeline {
    size_t count;
    unsigned jobs; /* at least 1 */
    void *context;
    /* Runs on any thread. No other call has the same `worker` or `slot` meanwhile. */
    void (*produce)(void *context, size_t item, size_t slot, unsigned worker);
    /* Runs on the caller's thread, for one item after another. False stops the pipeline. */
    bool (*consume)(void *context, size_t item, size_t slot);
} kp_pipeline;

size_t kp_pipeline_slots(unsigned jobs);

/* False if `consume` stopped it; some later items may then have been produced. Where the system
 * refuses threads, it does the work with those that it has, or none. */
bool kp_run_pipeline(const kp_pipeline *pipeline);

/* Calls both, at the same time if `jobs` and the system allow. */
typedef void kp_task(void *context);
void kp_run_both(unsigned jobs, kp_task *first, kp_task *second, void *context);
