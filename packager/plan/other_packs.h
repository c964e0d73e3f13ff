/* The assets that only the bases of an add-on hold. */
#pragma once

#include "packager/plan/plan.h"

/* Fills a table like a plan's `base_only`, if the SKU is an add-on. */
bool kp_find_base_assets(kp_table *base_only, const kp_catalog *catalog, const kp_sku *sku,
                         const kp_strings *bases, kp_diag *diag);
