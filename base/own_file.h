/* Telling keapack's files from others of the same name. */
#pragma once

#include "base/diag.h"

/* Whether nothing would be lost by writing here: there is no file, an empty one, or one that has
 * `mark` near its start. */
bool kp_may_replace(const char *path, const char *mark);

/* Adds the error for a file that may not be replaced, and returns false. */
bool kp_refuse_to_replace(kp_diag *diag, const char *path, const char *cure);
