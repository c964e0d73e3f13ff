/* The single changes that would each take an asset out of a SKU. */
#pragma once

#include "packager/plan/retained.h"

/* Either a holder, or all references from one asset to another. */
typedef struct kp_lever {
    const kp_holder *holder;
    uint32_t from, to;
    kp_indices places; /* of those references, into kp_plan.places; lives as long as the plan */
    kp_share frees;
} kp_lever;
typedef KP_ARRAY(kp_lever) kp_levers;

/* For an asset that ships, from the root down. Free `items`. */
kp_levers kp_find_levers(kp_plan *plan, const kp_retained *retained, uint32_t asset);
