/* A few actions that one thread runs and adds to the cache together. */
#pragma once

#include "base/threads.h"
#include "packager/action/action.h"

enum { KP_GROUP_ACTIONS = 64 };

typedef struct kp_group {
    uint32_t first, count; /* into kp_run.wanted */
    uint64_t cost;
    uint64_t subject; /* what other processes wait for, rather than do the same work */
    bool streams;
} kp_group;

/* One call of kp_run_actions. */
typedef struct kp_run {
    kp_runner *runner;
    const kp_batch *batch;
    kp_results *results;
    kp_indices wanted; /* the numbers of the actions that have no result yet */
    KP_ARRAY(kp_group) groups;
    struct kp_worker *workers;
    bool cache_was_empty;

    kp_mutex *mutex;            /* guards `results->remarks` and the rest */
    bool shares_work;           /* an action waits for the next round if an equal one is running */
    kp_table running;           /* by key */
    kp_indices waiting;         /* for that round */
    KP_ARRAY(kp_group) put_off; /* while another process was at them */
    size_t done;
    _Atomic size_t first_failure;
    kp_diag fatal; /* what stopped the batch */
} kp_run;

struct kp_worker *kp_new_workers(unsigned count);
void kp_free_workers(struct kp_worker *workers, unsigned count);

/* False if the batch is to stop. Unless it `waits`, it puts off what another process is at. */
bool kp_run_group(kp_run *run, const kp_group *group, bool waits, unsigned worker);
