/* Which build of the program is running. */
#pragma once

#include "base/hash.h"

/* A digest of the build IDs of the executable, and of each shared library whose file name starts
 * with one of `libraries`, a list that ends with NULL. */
kp_digest kp_program_identity(const char *const *libraries);
