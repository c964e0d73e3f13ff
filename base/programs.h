/* Finding installed programs. */
#pragma once

#include "base/arena.h"

/* The file that a shell would run for `name`, or NULL. */
const char *kp_find_program(kp_arena *arena, const char *name);
