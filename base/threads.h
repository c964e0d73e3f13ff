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

/* Calls `visit` for each item from 0 to `count`, on up to `jobs` threads, of which the caller's is
 * worker 0. Items start in order, and a slow one holds up no other. Once a call returns false, no
 * more items start and the result is false. */
typedef bool kp_item_visitor(void *context, size_t item, unsigned worker);
bool kp_for_each(size_t count, unsigned jobs, kp_item_visitor *visit, void *context);

typedef struct kp_mutex kp_mutex;
kp_mutex *kp_new_mutex(void);
void kp_free_mutex(kp_mutex *mutex);
void kp_enter(kp_mutex *mutex);
void kp_leave(kp_mutex *mutex);

/* The process's one mutex for calls into libraries that keep state in globals. Never free it. */
kp_mutex *kp_library_mutex(void);

typedef struct kp_condition kp_condition;
kp_condition *kp_new_condition(void);
void kp_free_condition(kp_condition *condition);

/* Leaves the mutex until a notice comes, or for at most that long. It may return early. */
void kp_await(kp_condition *condition, kp_mutex *mutex, double seconds);
void kp_notify_all(kp_condition *condition);

/* NULL if the system refuses it. Joining frees it. */
typedef struct kp_thread kp_thread;
kp_thread *kp_start_thread(kp_task *task, void *context);
void kp_join_thread(kp_thread *thread);
