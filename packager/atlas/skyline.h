/* One try at filling a page. The lowest gap in the outline of what is placed always takes the
 * tallest rectangle that fits it. */
#pragma once

#include "packager/atlas/rectangles.h"

/* The rectangles that are still to be placed. */
typedef struct kp_supply {
    kp_rectangles sorted; /* the tallest first; `page` is the number that each was given under */
    uint32_t *ranks;      /* by that number: the place in `sorted` */
    uint32_t *narrowest;  /* a binary tree of the least widths, with `sorted` as its leaves */
    size_t leaves;
    bool is_transposed; /* it fills columns instead of rows */
} kp_supply;

kp_supply kp_make_supply(const kp_rectangles *rectangles, bool is_transposed);
void kp_free_supply(kp_supply *supply);
void kp_remove_from_supply(kp_supply *supply, uint32_t number);

/* Replaces the contents of `placed`, where `page` is each rectangle's number. `across` limits the
 * length of a row or column, and `along` how far they reach. The supply stays as it was. */
void kp_try_page(kp_supply *supply, uint32_t across, uint32_t along, kp_rectangles *placed);
