/* One task of a job. It needs the team's cache and the cookers' programs, and no project. */
#pragma once

#include "packager/farm/report.h"

typedef struct kp_task_options {
    kp_task_id id;
    const kp_remote_settings *remote;
    const char *folder; /* it works in a new folder in this one, and removes that */
    unsigned jobs;
    kp_progress progress;
} kp_task_options;

/* Does its share of the runs, and publishes each result. One that fails stops no other. `*done`
 * counts those that now have a result. */
bool kp_do_task(const kp_task_options *options, uint64_t *done, kp_diag *diag);
