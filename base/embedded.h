/* Files built into the executable by scripts/embed: lua/, the runtime that `build` hands to games
 * ("kea.h" and "kea.c"), and the page of `report` ("report.html"). */
#pragma once

#include <stddef.h>

typedef struct kp_embedded {
    const char *name; /* "lua/language/sku.lua" */
    const char *data; /* followed by a NUL */
    size_t size;
} kp_embedded;

/* Ends with a NULL name. */
extern const kp_embedded kp_embedded_files[];

/* NULL when there is no such file. */
const kp_embedded *kp_find_embedded(const char *name);
