/* Shared libraries that hold IDs of their own. */
#pragma once

#include "base/diag.h"

/* Fails for each library that the executables need, however indirectly, and that holds IDs but is
 * not among them. One that is neither on a run path nor beside them is taken to be the system's. */
bool kp_check_libraries(const kp_strings *executables, kp_diag *diag);
