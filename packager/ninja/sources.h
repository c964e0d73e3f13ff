/* Finds the files that a SKU's `sources` names. */
#pragma once

#include "packager/project/project.h"

typedef enum kp_source_kind {
    KP_NOT_CODE,
    KP_HEADER,
    KP_C_SOURCE,
    KP_CXX_SOURCE,
    KP_ASSEMBLY,
    KP_LINKER_INPUT, /* an object file or a library */
} kp_source_kind;

/* Judged by the extension. */
kp_source_kind kp_source_kind_of(const char *path);

/* Returns the state folder that `folder` is or lies in, or NULL. Besides `state`, it knows build/,
 * and a `folder` that has itself been given to `keapack -B DIR build`. */
const char *kp_state_folder_of(kp_arena *arena, const char *state, const char *folder);

/* Fills `paths`, in the arena, with what can be compiled or linked: sorted, and none twice.
 * State folders are not searched. */
bool kp_find_sources(kp_arena *arena, const kp_sku *sku, const char *state, kp_strings *paths,
                     kp_diag *diag);
