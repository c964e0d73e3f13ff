/* Asking a program a question. */
#pragma once

#include "base/arena.h"

/* Runs `words` with no input and returns what it wrote to standard output, or NULL if it could not
 * start or did not exit with 0. What it writes to standard error is dropped. */
const char *kp_capture(kp_arena *arena, const kp_strings *words);
