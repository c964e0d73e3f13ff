/* Brings a plan up to date with edited files, without walking it all again. */
#pragma once

#include "deps/rewalk.h"
#include "packager/plan/plan.h"

/* What that needs to know of one plan. Zeroed, it is ready. */
typedef struct kp_plan_updater {
    kp_rewalk rewalk;
    kp_links readers;    /* by asset: those whose scanners have opened it */
    size_t linked;       /* how many of kp_plan.opened are in there */
    bool *is_stale;      /* by asset; all false between updates */
    kp_indices touched;  /* by all updates: edited, followed or lost; may repeat */
    size_t work, budget; /* what updates leave behind is only freed with the plan */
} kp_plan_updater;

/* `changed` is from kp_update_catalog. The plan then ships what a new one would, with the same
 * footers and gaps, but its chains need not be the shortest. False means that a new plan is needed,
 * as it is whenever there would be a message, or more to cook. */
bool kp_update_plan(kp_plan *plan, kp_plan_updater *updater, const kp_indices *changed);
void kp_free_plan_updater(kp_plan_updater *updater);
