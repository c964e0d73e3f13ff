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

/* Fills `paths`, in the arena, with what can be compiled or linked: sorted, and none twice. */
bool kp_find_sources(kp_arena *arena, const kp_sku *sku, kp_strings *paths, kp_diag *diag);
