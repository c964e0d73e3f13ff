/* Making a job, and putting it and its files in the team's cache. */
#pragma once

#include "packager/cook/cook.h"
#include "packager/farm/job.h"

/* Sends each file once, several at a time. The job lacks the steps that had a file which could not
 * be read or sent. It borrows from the steps and the project. */
void kp_send_inputs(kp_toolbox *toolbox, const kp_keyed_step *steps, size_t count, kp_job *job);

/* Gives the job a new name, and sends it. False, with an error, if the cache did not take it. */
bool kp_send_job(kp_remote *remote, kp_job *job, kp_diag *diag);
