/* What a plan relies on besides the assets that it ships. Only an audit asks, so the walk does not
 * collect it. */
#pragma once

#include "packager/plan/plan.h"

typedef struct kp_plan_facts {
    bool *found;                /* by asset: a scanner or a set would behave otherwise without it */
    KP_ARRAY(kp_gap) weak_gaps; /* weak references to no asset */
    kp_strings waived;          /* as written: what `allow_missing` was found to cover */
    kp_indices set_tags;        /* those that a `needs_all` selects by; may repeat */
    kp_arena arena;
} kp_plan_facts;

/* Asks again for the references of the plan's `inexact` assets, which the cache usually has. */
kp_plan_facts kp_find_plan_facts(const kp_plan *plan);
void kp_free_plan_facts(kp_plan_facts *facts);
