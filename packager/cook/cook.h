/* Runs cookers as actions. An output is a source that lies in the cache, and not in a folder. */
#pragma once

#include "packager/cook/run.h"

typedef KP_ARRAY(const kp_cooker *) kp_cookers;

typedef struct kp_cook_job {
    /* All of this, and the toolbox, must last as long as the output. */
    const kp_source *source;
    kp_cookers cookers; /* run in turn; at least one */
    kp_cook_files ingredients;

    /* The result. */
    const kp_source *output; /* NULL after a failure */
    kp_diag failure;         /* to be freed; empty where another job's error says it all */
} kp_cook_job;

/* Cooks on all threads whatever the cache does not have. A job that fails stops no other. False
 * only if cooking cannot go on at all. The outputs are in the arena. */
bool kp_cook_all(kp_toolbox *toolbox, kp_cook_job *jobs, size_t count, kp_arena *arena,
                 kp_diag *diag);
