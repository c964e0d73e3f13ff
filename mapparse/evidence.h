/* Turning one map or executable into a testimony about a project's IDs. Both functions refuse an
 * ID that the project no longer has, unless it is weak, and that they leave out. */
#pragma once

#include "mapparse/cross_check.h"
#include "mapparse/map.h"

bool kp_hear_map(const char *path, kp_map_use use, const kp_id_names *names,
                 kp_testimony *testimony, kp_diag *diag);

/* Appends a testimony for each slice. */
bool kp_hear_executable(const char *path, uint32_t module, const kp_id_names *names,
                        kp_testimonies *heard, kp_diag *diag);
