/* Which task does which run. Every task works that out for itself, and all agree. */
#pragma once

#include "packager/farm/job.h"

/* For each run, a task from 0 to below `tasks`. Release it with free(). */
uint32_t *kp_share_out(const kp_job *job, unsigned tasks);
