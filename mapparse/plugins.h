/* Libraries that a program may load while it runs, and that nothing in it lists. */
#pragma once

#include "mapparse/witness.h"

/* Where one of the executables can load libraries, warns of each library beside it, or in a
 * folder for plug-ins there, that would ship something which the `live` IDs do not. */
void kp_warn_of_plugins(const kp_strings *executables, const kp_ids *live, kp_diag *diag);
