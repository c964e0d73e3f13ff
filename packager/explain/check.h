/* Decides whether a plan may be packed. */
#pragma once

#include "packager/plan/plan.h"

/* Adds an error, with its chain, for every gap that is not deliberate, and checks `unique`. */
bool kp_check_plan(const kp_plan *plan, kp_diag *diag);
