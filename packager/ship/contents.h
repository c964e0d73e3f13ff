/* A plan as the pack writer wants it. */
#pragma once

#include "packager/kea/contents.h"
#include "packager/plan/plan.h"

/* The result is in the arena, and borrows from the plan and the catalog. */
kp_pack_contents kp_plan_contents(const kp_plan *plan, kp_arena *arena);

/* The same for some assets that ship, in time that follows their number, and without holes. `spelt`
 * is the tags of an earlier kp_plan_contents, for the same catalog. */
kp_pack_contents kp_contents_of_some(const kp_plan *plan, const kp_indices *assets,
                                     const kp_pack_tag *spelt, kp_arena *arena);

/* In the arena. Only an add-on's depend on the entries of `contents`. */
kp_guids kp_plan_holes(const kp_plan *plan, const kp_pack_contents *contents, kp_arena *arena);
