/* Which cache the environment asks for, and how large it may grow. */
#pragma once

#include "packager/cache/cache.h"

const char *kp_chosen_cache_folder(void);
kp_cache *kp_open_chosen_cache(void);
bool kp_chosen_cache_limit(uint64_t *limit, kp_diag *diag);
