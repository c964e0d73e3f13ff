/* Which source files go into a SKU's pack, be it as they are or through cooking. */
#pragma once

#include "packager/plan/plan.h"

/* Sets `used[asset]` for each asset that ships, each sheet with a piece that does, and each file
 * that is read to scan, cook or cut one of those. */
void kp_mark_used_sources(const kp_plan *plan, bool *used);

/* Adds to `used` the atlases, maps and tilesets without which one of its assets would not be cut as
 * it is. Sets `explained[cut]` for each cut that those files give. */
void kp_mark_cutters(const kp_catalog *catalog, bool *used, bool *explained);

/* Source bytes of the assets that ship, and of the others. */
typedef struct kp_plan_totals {
    uint64_t assets, bytes, left_out_assets, left_out_bytes;
} kp_plan_totals;

kp_plan_totals kp_total_plan(const kp_plan *plan);
