/* Orders a pack's data by the play traces in its SKU's `order`. */
#pragma once

#include "packager/catalog/catalog.h"
#include "packager/formats/trace.h"
#include "packager/ship/layout.h"

/* Refuses an asset that is any SKU's trace, since it could ship the names of barred assets. */
bool kp_check_traces_stay_out(const kp_catalog *catalog, kp_diag *diag);

/* `trace` starts zeroed, and is to be freed whatever happens. */
bool kp_read_order(kp_trace *trace, const kp_sku *sku, kp_diag *diag);

/* kp_seal_files, for the SKU's traces. */
bool kp_seal_order(const kp_sku *sku, kp_digest *seal);

/* Each entry's place in the order, by kp_pack_entry.asset, in the inventory's arena. First comes
 * what the game asked for, then all that it needs, and KP_NONE for the rest. NULL for an empty
 * trace. */
const uint32_t *kp_rank_assets(kp_inventory *inventory, const kp_trace *trace);

/* Sorts within each file. No asset moves to another, so a trace changes no fingerprint, and patches
 * still fit. */
void kp_sort_by_rank(kp_layout *layout, const uint32_t *ranks, kp_arena *arena);
