/* An ELF library may leave symbols to the loader, which can never find an ID: those are hidden. */
#pragma once

#include "mapparse/live_ids.h"

/* Refuses a module that names an ID without holding it. Its asset would be missing from the pack.
 */
bool kp_check_imports(const kp_strings *paths, const kp_id_names *names, kp_diag *diag);
