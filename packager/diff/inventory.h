/* All about a pack's assets but their bytes, in one form whether the pack is planned or read. */
#pragma once

#include "packager/kea/payload.h"
#include "packager/read/reader.h"

typedef struct kp_stock {
    kp_prepared prepared;
    const char *part; /* NULL in the main pack */
    bool has_name;
} kp_stock;

typedef struct kp_inventory {
    kp_pack_contents contents;
    kp_stock *stock; /* by kp_pack_entry.asset; NULL for a planned pack that is written whole */
    kp_arena arena;
} kp_inventory;

/* Entries are sorted by name, for which the GUID stands in where there is none. Holes are left
 * out. The inventory borrows from the reader, and is to be freed whatever happens. */
bool kp_take_inventory(kp_inventory *inventory, const kp_reader *reader, kp_diag *diag);
void kp_free_inventory(kp_inventory *inventory);

/* Describes payloads from `stock`, which must not be NULL. */
kp_payload_source kp_inventory_payloads(const kp_inventory *inventory);

static inline const kp_stock *kp_stock_of(const kp_inventory *inventory, const kp_pack_entry *entry)
{
    return &inventory->stock[entry->asset];
}
