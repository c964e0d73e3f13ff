/* What a SKU's `exclude`, `only` and `omit` keep out of it. */
#pragma once

#include "packager/plan/plan.h"

/* Fills plan->bars. */
void kp_mark_bars(kp_plan *plan, kp_diag *diag);

/* The rule that bars an asset, as in `exclude "boss/x.png" (keapack.lua:12)`. */
const char *kp_describe_bar(kp_plan *plan, uint32_t asset, kp_diag *diag);
