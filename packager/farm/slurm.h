/* Slurm, through its commands. */
#pragma once

#include "packager/farm/job.h"

typedef struct kp_slurm_job {
    const char *id;
    const char *cluster; /* NULL for the usual one */
} kp_slurm_job;

/* Fails unless its commands are installed. */
bool kp_find_slurm(kp_diag *diag);

/* Submits an array of `keapack work`. `options` are the user's, for sbatch. */
bool kp_submit_to_slurm(kp_digest job, unsigned tasks, const kp_strings *options,
                        kp_slurm_job *submitted, kp_arena *arena, kp_diag *diag);

typedef enum kp_slurm_state { KP_SLURM_ACTIVE, KP_SLURM_ENDED, KP_SLURM_SILENT } kp_slurm_state;

kp_slurm_state kp_ask_slurm(const kp_slurm_job *job, kp_progress progress);
void kp_cancel_in_slurm(const kp_slurm_job *job);
