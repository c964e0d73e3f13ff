/* Which of a SKU's parts each asset goes in. */
#pragma once

#include "packager/diff/inventory.h"
#include "packager/plan/plan.h"

/* Sets the stock's parts. As a player may lack a part, it also lists as holes those of its assets
 * that are named strongly from outside it. */
bool kp_assign_parts(kp_inventory *inventory, const kp_plan *plan, kp_diag *diag);
