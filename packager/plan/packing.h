/* What packing a plan gave: its files, and the size of each asset. Shipping makes one, and the
 * record keeps it. */
#pragma once

#include "packager/plan/plan.h"

/* It fills 24 bits, and is above KP_MOST_ASSETS. */
enum { KP_MOST_PAGES = 0xffffff };

/* The room that an asset takes in a pack. The record stores these bytes as they are. */
typedef struct kp_asset_size {
    uint64_t size;      /* as the game reads it */
    uint64_t stored;    /* in the file, with its checksums and padding */
    uint64_t content;   /* equal for equal bytes, which a file stores once */
    uint32_t type : 8;  /* never 0 */
    uint32_t page : 24; /* from 1, into kp_packing.pages: then `stored` is its share of that */
    uint32_t file;      /* into kp_packing.files; KP_NONE if a base pack has it already */
} kp_asset_size;

/* What has become of a file since it was packed. */
typedef enum kp_pack_state {
    KP_PACK_PRESENT,
    KP_PACK_REPLACED,
    KP_PACK_REMOVED,
    KP_PACK_UNWRITTEN /* the pack failed */
} kp_pack_state;

/* A file that a SKU is packed to. */
typedef struct kp_packed_file {
    const char *path;
    uint64_t size, index_size; /* the latter is all that comes before the data */
    kp_pack_state state;       /* only a replay finds it out */
} kp_packed_file;

/* A page of an atlas. The record stores what follows the name as it is. */
typedef struct kp_packed_page {
    const char *name;
    uint32_t width, height;
    uint64_t stored;
} kp_packed_page;

/* A zeroed one is empty. */
typedef struct kp_packing {
    kp_asset_size *sizes; /* by asset; zero for one that does not ship */
    KP_ARRAY(kp_packed_file) files;
    KP_ARRAY(kp_packed_page) pages;
    bool is_over_budget; /* so those files were measured, but not written */
    kp_arena arena;
} kp_packing;

void kp_free_packing(kp_packing *packing);

/* NULL unless the asset lies on a page that this packing laid out. */
static inline const kp_packed_page *kp_page_of(const kp_packing *packing, uint32_t asset)
{
    uint32_t page = packing->sizes[asset].page;
    return page ? &packing->pages.items[page - 1] : NULL;
}

/* The sizes as a file beside the record: a row for each asset that ships, in order, and then
 * the pages. The path takes the state folder and the SKU. */
#define KP_WEIGHTS_PATH "%s/%s/keapack.weights"

/* `*hash` is for the record, so that the two files cannot be of different runs. */
bool kp_write_sizes(const kp_packing *packing, const kp_plan *plan, uint64_t *hash, kp_diag *diag);

/* False if the file is absent or has another hash. */
bool kp_read_sizes(kp_packing *packing, const kp_plan *plan, uint64_t hash);
