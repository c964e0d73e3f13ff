/* Scans the assets with a first keapack.lua, and amends that file so that it builds. */
#pragma once

#include "packager/init/survey.h"

/* Writes keapack.lua, and amends it and the survey with what the scanners find: search paths, and
 * references that dangle. A file that cannot be scanned gets a warning. */
bool kp_write_first_project(kp_arena *arena, kp_survey *survey, kp_diag *diag);
