/* Folders that a program works in. */
#pragma once

#include "base/diag.h"

/* Removes all that is there, and follows no link. Nothing there is no error. */
bool kp_remove_tree(const char *path, kp_diag *diag);

/* Moves a folder, in place of whatever is at `to`. */
bool kp_replace_tree(const char *from, const char *to, kp_diag *diag);

/* Lets the file be run as a program. */
bool kp_make_executable(const char *path, kp_diag *diag);

/* Gives the file a time of modification that is always the same. */
void kp_fix_file_time(const char *path);
