/* What a task tells the submitter, through the team's cache. The job's version covers its layout.
 */
#pragma once

#include "packager/farm/job.h"

typedef struct kp_task_id {
    kp_digest job;
    unsigned index, count; /* `index` is from 0 */
} kp_task_id;

typedef struct kp_task_report {
    uint64_t done;     /* runs that have a result */
    bool is_finished;  /* it has tried them all */
    kp_buffer refusal; /* the first reason for not trying one; may be empty */
    kp_buffer failure; /* the first failure of a cooker, in lines; may be empty */
} kp_task_report;

void kp_send_report(kp_remote *remote, kp_task_id task, const kp_task_report *report);

/* False, leaving `report` as it was, if there is none. */
bool kp_fetch_report(kp_remote *remote, kp_task_id task, kp_task_report *report);

void kp_free_task_report(kp_task_report *report);
