/* Why a reference finds no asset, as far as that can be told. */
#pragma once

#include "packager/catalog/similar.h"

typedef struct kp_absence {
    const char *cause; /* completes "'a.png', which ..." */
    const char *cure;
} kp_absence;

/* `written` and `name` are as in a kp_resolution. `name` is NULL for a set that is empty. */
kp_absence kp_explain_absence(const kp_project *project, kp_guesser *guesser, const char *written,
                              const char *name, kp_arena *arena);
