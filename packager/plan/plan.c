#include "packager/plan/plan.h"

#include "mapparse/chain.h"
#include "packager/catalog/select.h"
#include "packager/plan/bars.h"
#include "packager/plan/steps.h"
#include "packager/scan/resolve.h"

#include <string.h>

bool kp_make_plan(kp_plan *plan, kp_diag *diag)
{
    size_t errors = diag->errors;
    kp_init_graph(&plan->graph, plan->catalog->assets.count);
    plan->footers = kp_alloc(plan->catalog->assets.count, sizeof(kp_footer));
    plan->found = kp_alloc(plan->catalog->assets.count, sizeof *plan->found);
    kp_mark_bars(plan, diag);
    kp_find_roots(plan, diag);
    return kp_follow_references(plan, diag) && diag->errors == errors;
}

void kp_free_plan(kp_plan *plan)
{
    for (size_t i = 0; plan->code && i < plan->modules.count; i++)
        if (plan->code[i])
            kp_close_code_graph(plan->code[i]);
    free(plan->live.items);
    free(plan->bars);
    free(plan->roots.items);
    kp_free_graph(&plan->graph);
    free(plan->places.items);
    free(plan->footers);
    free(plan->gaps.items);
    free(plan->opened.items);
    free(plan->found);
    free(plan->weak_gaps.items);
    free(plan->waived.items);
    free(plan->set_tags.items);
    free(plan->weights);
    free(plan->files.items);
    kp_arena_free(&plan->arena);
    *plan = (kp_plan){0};
}

bool kp_add_gap_if_barred(kp_plan *plan, kp_gap gap)
{
    kp_bar bar = plan->bars[gap.asset];
    if (bar == KP_UNBARRED)
        return false;
    gap.kind = bar == KP_BY_OMIT ? KP_GAP_OMITTED : KP_GAP_BARRED;
    gap.written = gap.name = plan->catalog->assets.items[gap.asset].name;
    gap.guid = plan->catalog->assets.items[gap.asset].guid;
    KP_PUSH(&plan->gaps, gap);
    return true;
}

void kp_add_missing_gap(kp_plan *plan, kp_gap gap, bool waived)
{
    gap.kind = waived ? KP_GAP_WAIVED : KP_GAP_MISSING;
    gap.asset = KP_NONE;
    gap.written = kp_arena_string(&plan->arena, gap.written);
    gap.name = gap.name ? kp_arena_string(&plan->arena, gap.name) : NULL;
    if (gap.name && !gap.guid)
        gap.guid = kea_name_guid(gap.name);
    KP_PUSH(&plan->gaps, gap);
}

bool kp_is_waived(kp_plan *plan, const char *written)
{
    if (!kp_allows_missing(plan->project, written))
        return false;
    KP_PUSH(&plan->waived, kp_arena_string(&plan->arena, written));
    return true;
}

bool kp_is_broken(const kp_plan *plan)
{
    KP_EACH (gap, &plan->gaps)
        if (!kp_is_hole(gap))
            return true;
    return false;
}
