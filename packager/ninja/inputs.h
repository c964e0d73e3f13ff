/* Ninja rebuilds an object only if an input is newer. This catches an input that has been replaced
 * by an older file: each object is kept only while its inputs have the stamps that it was compiled
 * from. Ninja's own log says what those inputs are. */
#pragma once

#include "base/files.h"
#include "base/table.h"

/* Set the first two fields and zero the rest. */
typedef struct kp_compile_inputs {
    const char *ninja, *state;
    int64_t started; /* by the file system's clock */
    kp_pool paths;
    KP_ARRAY(kp_stamp) stamps; /* of each path, when it was first looked at */
    size_t seen_before;        /* so many were looked at before Ninja ran */
    kp_arena arena;
} kp_compile_inputs;

/* Call this before Ninja runs, once its file is written. */
bool kp_remove_stale_objects(kp_compile_inputs *inputs, kp_diag *diag);

/* Call this after Ninja has run, also if it failed. */
bool kp_record_objects(kp_compile_inputs *inputs, kp_diag *diag);

/* Only fills `paths`, with the sources and headers of the last build. */
bool kp_find_compile_inputs(kp_compile_inputs *inputs, kp_diag *diag);

void kp_free_compile_inputs(kp_compile_inputs *inputs);
