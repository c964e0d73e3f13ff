/* Says why a cooker had to run, down to the ingredient. */
#pragma once

#include "packager/cook/run.h"

/* Compares the step with the last that ran for its asset, and remembers it in that one's place.
 * The contents of its files must be known. Thread-safe. */
const char *kp_explain_step(kp_runner *runner, const kp_cook_step *step, kp_arena *arena);
