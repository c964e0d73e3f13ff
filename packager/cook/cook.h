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

/* A run that no cache has, and the key that its result belongs under. */
typedef struct kp_keyed_step {
    const kp_cook_step *step;
    kp_digest key;
} kp_keyed_step;

/* Has runs done elsewhere, and their results put in the team's cache. Those that it leaves undone
 * are run here. False, with an error, stops the cooking. */
typedef struct kp_delegate {
    bool (*cook)(struct kp_delegate *delegate, kp_toolbox *toolbox, const kp_keyed_step *steps,
                 size_t count, kp_diag *diag);
} kp_delegate;

/* Appends the note that goes with a cooker's output in a cache. */
void kp_append_cooked_note(kp_buffer *note, const void *bytes, size_t size);

/* Cooks on all threads whatever the cache does not have. A job that fails stops no other. False
 * only if cooking cannot go on at all. The outputs are in the arena. */
bool kp_cook_all(kp_toolbox *toolbox, kp_cook_job *jobs, size_t count, kp_arena *arena,
                 kp_diag *diag);
