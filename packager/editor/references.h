/* Every reference of every asset, whatever the SKU, so that they can be followed both ways. */
#pragma once

#include "packager/scan/target.h"

typedef struct kp_indexed_reference {
    uint32_t from, to; /* `to` is KP_NONE for a set, and for what is missing */
    bool is_weak;
    kp_place place;
    const char *missing;
    kp_indices members; /* of a set; they belong to the resolver */
} kp_indexed_reference;

/* A zeroed one is not made yet. */
typedef struct kp_reference_index {
    bool is_made;
    KP_ARRAY(kp_indexed_reference) all;
    kp_resolver resolver;
    kp_pool texts;
} kp_reference_index;

void kp_free_reference_index(kp_reference_index *index);
