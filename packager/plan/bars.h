/* What a SKU's `exclude`, `only` and `omit` keep out of it. */
#pragma once

#include "packager/plan/plan.h"

/* A kp_bar for each asset. Free it. */
uint8_t *kp_find_bars(const kp_catalog *catalog, const kp_sku *sku, kp_diag *diag);

/* The rule that bars an asset, as in `exclude "boss/x.png" (keapack.lua:12)`. */
const char *kp_describe_bar(const kp_plan *plan, uint32_t asset, kp_arena *arena, kp_diag *diag);
