/* Remembers when each asset's row last changed, so that a page is sent only what it lacks. */
#pragma once

#include "packager/catalog/catalog.h"
#include "packager/store/records.h"

typedef struct kp_row {
    uint64_t hash, stamp;
    uint32_t changed_in, seen_in; /* revisions */
    uint32_t type;
    bool is_recorded, is_gone;
} kp_row;

/* A zeroed one is empty. */
typedef struct kp_rows {
    uint32_t revision;
    kp_pool names;        /* of every asset that there has been */
    KP_ARRAY(kp_row) all; /* numbered as the names are */
    kp_indices by_asset;
} kp_rows;

/* Starts a new revision. */
void kp_update_rows(kp_rows *rows, const kp_catalog *catalog, const kp_records *records);
void kp_free_rows(kp_rows *rows);

static inline const kp_row *kp_row_of(const kp_rows *rows, uint32_t asset)
{
    return &rows->all.items[rows->by_asset.items[asset]];
}
