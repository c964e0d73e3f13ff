/* Libraries that a program may load while it runs, and that nothing in it lists. */
#pragma once

#include "base/hash.h"
#include "mapparse/live_ids.h"

/* Where one of the executables can load libraries, warns of each library beside it, or in a
 * folder for plug-ins there, that would ship something which the `live` IDs do not. */
void kp_warn_of_plugins(const kp_strings *executables, const kp_ids *live, kp_diag *diag);

/* Changes with any library that kp_warn_of_plugins would look at. */
kp_digest kp_digest_plugins(const kp_strings *executables);
