/* The single changes that would each take an asset out of a SKU. */
#pragma once

#include "packager/explain/retained.h"

/* Either a holder, or all references from one asset to another. */
typedef struct kp_removal {
    const kp_holder *holder;
    uint32_t from, to;
    kp_indices places; /* of those references, into kp_plan.places */
    kp_share frees;
} kp_removal;
typedef KP_ARRAY(kp_removal) kp_removals;

/* For an asset that ships, from the root down. Free `items`; the rest is in the arena. */
kp_removals kp_find_removals(const kp_plan *plan, const kp_retained *retained, uint32_t asset,
                             kp_arena *arena);
