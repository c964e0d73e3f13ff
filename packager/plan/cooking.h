/* Cooks the assets that a walk has reached: finds their ingredients, and runs their cookers. */
#pragma once

#include "packager/plan/overlaps.h"
#include "packager/scan/scan.h"
#include "packager/scan/target.h"

/* What the walk lends to it. */
typedef struct kp_cooking {
    kp_plan *plan;
    kp_resolver *resolver;
    kp_overlaps *overlaps;
    kp_scan *scan;
} kp_cooking;

/* Whether the SKU has a cooker for the asset, which has not run for this plan. */
bool kp_awaits_cooking(const kp_plan *plan, uint32_t asset);

/* Gives each asset its entry in kp_plan.cooked. An ingredient that is missing or barred becomes a
 * gap, and a cooker that fails one of kp_plan.failures. False if a scan fails, or if cooking cannot
 * go on at all. */
bool kp_cook_assets(const kp_cooking *cooking, const kp_indices *assets, kp_diag *diag);
