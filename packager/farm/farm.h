/* Has other machines do the runs of cookers that no cache has. Their results come back through the
 * team's cache, and whatever they leave undone is then cooked here. */
#pragma once

#include "packager/cook/cook.h"
#include "packager/farm/job.h"

/* Set the fields up to `print`, zero the rest, and call kp_open_farm. */
typedef struct kp_farm {
    kp_delegate delegate; /* first, so that it leads back here; for the toolbox */
    bool only_writes;     /* it stops the request with the first job, which it does not submit */
    unsigned tasks;       /* at most; 0 for the default */
    kp_strings options;   /* for sbatch; borrowed */
    /* Warnings go here at once, since the cooking that follows one may take hours. */
    void (*print)(kp_diag *warnings);

    const kp_remote_settings *remote;
    bool has_written, has_told_refusal, is_given_up;
    kp_digest written;
    kp_buffer failure; /* the first that a task reported */
} kp_farm;

/* Fails unless there is a team's cache that may be written. `remote` may be NULL. */
bool kp_check_farm_cache(const kp_remote_settings *remote, kp_diag *diag);

/* Fails if what it needs is plainly absent, and then need not be closed. It contacts nothing. */
bool kp_open_farm(kp_farm *farm, const kp_remote_settings *remote, kp_diag *diag);

/* Where it `only_writes`, call this after the request. It takes back the error that stopped that,
 * and gives the job's name. If nothing was missing, the job has no runs. */
bool kp_name_written_job(kp_farm *farm, kp_job_name *name, kp_diag *diag);

/* If the request `has_succeeded`, warns of a cooker that failed only on the farm. */
void kp_close_farm(kp_farm *farm, bool has_succeeded);
