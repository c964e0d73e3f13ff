/* A plan as the pack writer wants it. */
#pragma once

#include "packager/kea/contents.h"
#include "packager/plan/plan.h"

/* The result is in the arena, and borrows from the plan and the catalog. */
kp_pack_contents kp_plan_contents(const kp_plan *plan, kp_arena *arena);
