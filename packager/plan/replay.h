/* Makes a SKU's plan again from its record, so that it can be explained without a link. */
#pragma once

#include "packager/plan/plan.h"

/* Takes a plan set up as for kp_make_plan, but with no live IDs. Fails, naming the SKU, if it has
 * not been packed or an input has changed since. */
bool kp_replay_plan(kp_plan *plan, kp_diag *diag);

/* Gives the newest error the commands that pack `sku`. Returns false. */
bool kp_advise_packing(const char *sku, kp_diag *diag);
