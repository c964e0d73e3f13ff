/* A plan as the pack writer wants it. */
#pragma once

#include "packager/kea/contents.h"
#include "packager/plan/plan.h"

/* The result lives as long as the plan, and takes over its footers. */
kp_pack_contents kp_plan_contents(kp_plan *plan);

/* Source bytes of the assets that ship, and of the others. */
typedef struct kp_plan_totals {
    uint64_t assets, bytes, left_out_assets, left_out_bytes;
} kp_plan_totals;

kp_plan_totals kp_total_plan(const kp_plan *plan);
