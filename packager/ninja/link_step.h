/* The step that links a program. Ninja has no shell on Windows, so it runs
 *
 *     keapack --link FILE... --then COMMAND... [--then COMMAND...]
 */
#pragma once

#include "base/diag.h"

#define KP_LINK_OPTION "--link"
#define KP_THEN_OPTION "--then"

/* Takes the words after KP_LINK_OPTION. Removes the files, and runs the commands that make them
 * until one fails. Then it removes the files again, as some linkers leave a map or half a program.
 * A command that fails has said why, so that adds no error. */
bool kp_run_link_step(size_t count, char **words, kp_diag *diag);
