/* Which cache the environment asks for, and how large it may grow. */
#pragma once

#include "packager/cache/cache.h"
#include "packager/project/project.h"

/* The folder that the environment names, or else .cache in the state folder. */
const char *kp_chosen_cache_folder(kp_location location, kp_arena *arena);
kp_cache *kp_open_chosen_cache(kp_location location);
bool kp_chosen_cache_limit(uint64_t *limit, kp_diag *diag);
