/* The plans that a workspace keeps, one for each SKU. */
#pragma once

#include "packager/workspace/workspace.h"

/* `assets` is from kp_update_catalog. Each plan takes them in when it is next asked for. */
void kp_outdate_plans(kp_workspace *workspace, const kp_indices *assets);
void kp_free_plans(kp_workspace *workspace);

/* A moment in the life of one plan. A zeroed one is of none. */
typedef struct kp_plan_mark {
    uint64_t plan;
    size_t touched;
} kp_plan_mark;

/* `plan` is from kp_workspace_plan. */
kp_plan_mark kp_mark_plan(const kp_workspace *workspace, const kp_plan *plan);

/* Appends the assets that were edited, followed again, reached or lost since then, with repeats.
 * False if the plan has been made anew, so that any may differ. */
bool kp_touched_since(const kp_workspace *workspace, const kp_plan *plan, kp_plan_mark mark,
                      kp_indices *assets);

/* A digest of all that a link's live IDs depend on beside the project. False if there is none,
 * because a file is too recent, is a stream, or has a library at fault. */
bool kp_seal_link(const kp_link *link, kp_digest *seal);
