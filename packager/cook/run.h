/* One run of a cooker, in a fresh folder. */
#pragma once

#include "packager/cook/toolbox.h"

#define KP_LARGEST_COOKED_FILE UINT64_C(2000000000)

/* A file in the cooker's folder. */
typedef struct kp_cook_file {
    const char *name;
    const kp_source *source;
} kp_cook_file;
typedef KP_ARRAY(kp_cook_file) kp_cook_files;

/* All of it is borrowed. */
typedef struct kp_cook_step {
    const kp_tool *tool;
    const char *asset; /* the name that messages give */
    kp_cook_file input;
    kp_cook_files ingredients; /* in order of name */
} kp_cook_step;

/* The name with the cooker's extension, if it has one. */
const char *kp_cooked_name(const char *name, const kp_cooker *cooker, kp_arena *arena);

/* Appends the output. Folders are made in `state`; runs with different `round`s never share a path.
 * After a failure the folder is kept, and the error says how to run the cooker there. Thread-safe.
 */
bool kp_run_cooker(const kp_cook_step *step, const char *state, unsigned round,
                   kp_progress progress, kp_buffer *out, kp_diag *diag);
