/* Keeps barred content from shipping inside another asset. */
#pragma once

#include "packager/plan/overlaps.h"

/* Adds a gap for each asset that `exclude` or `only` bars, and that the asset is built from or
 * shares content with. `opened` are the files that its scanners read. The plan's gaps from
 * `first_gap` on are those of its references, and are not repeated. */
void kp_check_ingredients(kp_plan *plan, kp_overlaps *overlaps, uint32_t index,
                          const kp_indices *opened, size_t first_gap);

/* The same for a cooker's ingredients, one at a time. Zero `reported`, and free it afterwards. */
typedef struct kp_barred_check {
    kp_plan *plan;
    kp_overlaps *overlaps;
    uint32_t asset;
    kp_table reported;
} kp_barred_check;

void kp_check_ingredient(kp_barred_check *check, uint32_t ingredient, kp_place place);
