/* A program on Windows is given one line, which it splits into words by itself. */
#pragma once

#include "base/child.h"

bool kp_is_batch_file(const char *program);

/* The path of the system's own cmd.exe. */
const char *kp_command_shell(kp_arena *arena);

/* The line that gives `child` its words. That of a batch file is for cmd.exe. Fails if a word
 * would not stay text. */
bool kp_append_command_line(kp_buffer *out, const kp_child *child, kp_diag *diag);
