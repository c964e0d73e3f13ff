/* Decides whether a plan may be packed. */
#pragma once

#include "packager/plan/plan.h"

/* Adds the way to an asset that ships to the newest message. */
void kp_detail_chain(const kp_plan *plan, uint32_t asset, kp_diag *diag);

/* Adds an error, with its chain, for every gap that is not deliberate, and checks `unique`. */
bool kp_check_plan(const kp_plan *plan, kp_diag *diag);
