/* Looks at the ends of the files that are about to be scanned, on all threads. */
#pragma once

#include "packager/scan/ahead.h"

/* Gives each entry that has a file its `marks`, or else its `trouble`. Fails only if scanning
 * cannot go on at all. */
bool kp_survey_ends(kp_scans_ahead *ahead, kp_diag *diag);
