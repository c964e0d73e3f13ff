/* Following the tasks of a job that Slurm has taken. */
#pragma once

#include "packager/farm/report.h"
#include "packager/farm/slurm.h"

typedef struct kp_submission {
    const kp_job *job;
    unsigned tasks;
    kp_remote *remote;
    kp_progress progress;
    size_t total; /* of runs, with those that earlier jobs have done */
    kp_slurm_job slurm;
    const atomic_bool *stop;
    kp_remote *watcher;      /* the same cache, so that polling counts as no hit or miss */
    kp_task_report *reports; /* by task */
} kp_submission;

/* Fills in the reports. Returns whether every task has finished. If not, the job has ended early,
 * the cache or Slurm has failed, or the user has stopped it. */
bool kp_wait_for_tasks(kp_submission *submission);
