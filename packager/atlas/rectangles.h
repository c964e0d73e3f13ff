/* Places rectangles on pages, without turning them. The result depends only on their sizes and
 * their order, and the time grows as n log n. */
#pragma once

#include "base/memory.h"

typedef struct kp_rectangle {
    uint32_t width, height; /* from 1 to the side of a page */
    uint32_t x, y, page;    /* the result */
} kp_rectangle;
typedef KP_ARRAY(kp_rectangle) kp_rectangles;

/* Fills one square page after another, and returns how many that took. */
uint32_t kp_fill_pages(kp_rectangles *rectangles, uint32_t side);

/* Puts them all on one page, as small a one as it can find. False if they do not fit. */
bool kp_fit_page(kp_rectangles *rectangles, uint32_t side);

/* The least page that holds them where they are. */
kp_rectangle kp_bounds_of(const kp_rectangles *rectangles);

static inline uint64_t kp_area_of(kp_rectangle rectangle)
{
    return (uint64_t)rectangle.width * rectangle.height;
}
