/* The barred assets that share a file or pixels with another asset. */
#pragma once

#include "packager/plan/plan.h"

/* Set `plan` and zero the rest. It is void once a file has changed. */
typedef struct kp_overlaps {
    const kp_plan *plan;
    bool is_indexed;
    kp_table file_lists, square_lists; /* keys of `barred`, by stamp and by square of a sheet */
    kp_table piece_by_sheet;
    kp_links barred;
} kp_overlaps;

/* An excluded asset that is the same file by way of a link, or KP_NONE. */
uint32_t kp_find_linked_file(kp_overlaps *overlaps, uint32_t asset);

/* A piece, barred by `exclude` or `only`, some of whose pixels the asset holds; or KP_NONE. */
uint32_t kp_find_covered_piece(kp_overlaps *overlaps, uint32_t index);

void kp_free_overlaps(kp_overlaps *overlaps);
