/* Which header declares which IDs. One has them all; each of the others has a part, so that a
 * source file need not be compiled again for an asset that is nothing to do with it. */
#pragma once

#include "packager/ids/symbols.h"

#define KP_WHOLE_HEADER "assets.h"

typedef struct kp_partial_headers {
    kp_pool names;                /* of the files */
    KP_ARRAY(kp_indices) members; /* for each, indices into kp_symbols.all */
} kp_partial_headers;

kp_partial_headers kp_split_header(const kp_symbols *symbols);
void kp_free_partial_headers(kp_partial_headers *headers);

/* The file names of all the headers, the whole one first. They live in the arena. */
kp_strings kp_header_names(const kp_symbols *symbols, kp_arena *arena);
