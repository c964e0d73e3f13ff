/* Puts the pages of a SKU's atlases among what it ships. */
#pragma once

#include "packager/atlas/images.h"
#include "packager/diff/inventory.h"
#include "packager/plan/packing.h"

/* Marks the entries that need no payload of their own. */
void kp_mark_atlas_images(kp_pack_contents *contents, const kp_atlas_images *images);

/* Lays the images out, once they have their parts. Each then needs its page, which is one more
 * entry, and weighs its share of that. `base` is NULL unless this is an add-on. The stock and the
 * sizes have `stock_count` items so far. */
bool kp_add_pages(kp_inventory *inventory, size_t stock_count, kp_packing *packing,
                  kp_atlas_images *images, const kp_plan *plan, const kp_inventory *base,
                  kp_diag *diag);

/* Call it once the pages have their files: an image's bytes lie where its page does. */
void kp_follow_pages(kp_packing *packing, const kp_atlas_images *images, const kp_plan *plan);
