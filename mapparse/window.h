/* Reading numbers and names from part of a file that may be damaged. What lies outside reads as
 * zeros and sets `damaged`, so a reader need only check that in its loops and at its end. */
#pragma once

#include "mapparse/executable.h"

typedef struct kp_window {
    const kp_input *input;
    kp_extent extent; /* every offset counts from its start */
    bool big_endian, damaged;
    kp_extent cached;
    unsigned char cache[4096];
} kp_window;

/* Whether the range lies inside. An empty one always does. */
bool kp_window_has(kp_window *window, uint64_t offset, uint64_t size);

/* `width` is at most 8 bytes. */
uint64_t kp_window_number(kp_window *window, uint64_t offset, unsigned width);

/* The bytes up to a NUL or `limit`. More than a path can have counts as damage. */
const char *kp_window_name(kp_window *window, uint64_t offset, uint64_t limit, kp_arena *arena);

/* Whether that part of the file has `text`, a short string, in it. False if it cannot be read. */
bool kp_extent_mentions(const kp_input *input, kp_extent extent, const char *text);
