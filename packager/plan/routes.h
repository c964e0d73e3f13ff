/* A shortest way to one asset from every holder that leads to it. */
#pragma once

#include "packager/plan/retained.h"
#include "packager/plan/trail.h"

typedef KP_ARRAY(kp_trail) kp_trails;

/* Those that pass the fewest assets come first. They live as long as the plan. */
kp_trails kp_all_trails(kp_plan *plan, const kp_retained *retained, uint32_t asset);
