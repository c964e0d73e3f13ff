/* The parts of kp_add_to_findings and kp_finish_findings. */
#pragma once

#include "packager/audit/facts.h"
#include "packager/audit/findings.h"

void kp_gather_uses(kp_findings *findings, const kp_replay *replay, const kp_plan_facts *facts);
void kp_gather_unmet(kp_findings *findings, const kp_plan *plan, const kp_plan_facts *facts);
void kp_gather_cycles(kp_findings *findings, const kp_plan *plan);
void kp_gather_tags_and_waivers(kp_findings *findings, const kp_plan *plan,
                                const kp_plan_facts *facts);

/* Adds what the assets in use cannot do without. Returns, for each asset, whether it is still one
 * after the unused files have been deleted; free it. */
bool *kp_settle_uses(kp_findings *findings);

void kp_sort_unmet(kp_findings *findings);
bool kp_find_duplicates(kp_findings *findings, kp_diag *diag);
void kp_sort_groups(kp_asset_groups *groups);

/* Reads the project's selectors, to fill `stranded`, `unused_tags` and `unused_waivers`. */
void kp_judge_project(kp_findings *findings, const bool *stays, kp_diag *diag);

/* Largest first, and then by name. */
void kp_sort_by_size(kp_indices *assets, uint64_t (*size_of)(const void *context, uint32_t asset),
                     const void *context);

/* Adds the plan's SKU, unless it is the last already. */
static inline void kp_note_sku(kp_indices *skus, const kp_plan *plan)
{
    uint32_t sku = (uint32_t)(plan->sku - plan->project->skus.items);
    if (!skus->count || skus->items[skus->count - 1] != sku)
        KP_PUSH(skus, sku);
}
