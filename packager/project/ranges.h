/* Ranges of whole numbers, as a glob has them between braces: "10..40", or "1,5,10..". */
#pragma once

#include "base/arena.h"

typedef struct kp_number_range {
    uint64_t first, last;
} kp_number_range;

typedef struct kp_number_ranges {
    const kp_number_range *items;
    size_t count;
} kp_number_ranges;

/* True for slips such as "10-40" too, which as a capture's name would match everything. */
bool kp_looks_like_ranges(const char *text);

/* False if the text is malformed, or a range runs backwards. */
bool kp_read_ranges(const char *text, kp_number_ranges *ranges, kp_arena *arena);

/* Whether a range holds the number that `digits` starts with. */
bool kp_ranges_hold(kp_number_ranges ranges, const char *digits);
