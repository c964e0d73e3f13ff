#include "packager/plan/plan.h"

#include "packager/plan/bars.h"
#include "packager/plan/cooking.h"
#include "packager/plan/follow.h"
#include "packager/plan/other_packs.h"
#include "packager/plan/steps.h"

typedef struct walk {
    const kp_plan *plan;
    kp_follower *follower;
    size_t followed, scanned;
    kp_indices uncooked; /* reached, and put off until the walk can get no further without them */
} walk;

/* Whatever waits in the walk's queue can be scanned at once. */
static bool follow_in_turn(void *context, uint32_t asset, kp_edges *edges)
{
    enum { MOST_AHEAD = 16384 };
    walk *w = context;
    const kp_indices *queue = &w->plan->graph.reached;
    if (w->followed == w->scanned) {
        w->scanned =
            queue->count - w->followed < MOST_AHEAD ? queue->count : w->followed + MOST_AHEAD;
        if (!kp_scan_ahead_of(w->follower, queue->items + w->followed, w->scanned - w->followed))
            return false;
    }
    kp_report_progress(kp_options_of(w->plan->catalog->runner)->progress, "scanning", w->followed++,
                       queue->count);
    if (!kp_awaits_cooking(w->plan, asset))
        return kp_follow_asset(w->follower, asset, edges);
    KP_PUSH(&w->uncooked, asset);
    return true;
}

/* Cooking as much as can be at once lets the slow runs overlap the rest. */
static void walk_and_cook(kp_plan *plan, kp_follower *follower)
{
    walk w = {plan, follower};
    while (kp_walk_from(&plan->graph, w.followed, follow_in_turn, &w) && w.uncooked.count) {
        bool ok = kp_cook_ahead_of(follower, &w.uncooked) &&
                  kp_scan_ahead_of(follower, w.uncooked.items, w.uncooked.count);
        KP_EACH (asset, &w.uncooked)
            ok = ok && kp_visit_node(&plan->graph, *asset, kp_follow_asset, follower);
        w.uncooked.count = 0;
        if (!ok)
            break;
    }
    if (plan->cooked.count)
        kp_shorten_chains(&plan->graph);
    free(w.uncooked.items);
}

static void report_failures(const kp_plan *plan, const kp_plan_request *request, kp_diag *diag)
{
    KP_EACH (failure, &plan->failures) {
        kp_diag_copy(diag, &failure->messages);
        if (failure->messages.errors && request->detail_chain)
            request->detail_chain(plan, failure->asset, diag);
    }
}

bool kp_make_plan(kp_plan *plan, const kp_plan_request *request, kp_diag *diag)
{
    size_t errors = diag->errors, count = request->catalog->assets.count;
    *plan = (kp_plan){.project = request->catalog->project,
                      .catalog = request->catalog,
                      .sku = request->sku,
                      .symbols = request->symbols,
                      .toolbox = request->toolbox,
                      .bars = kp_find_bars(request->catalog, request->sku, diag),
                      .footers = kp_alloc(count, sizeof(kp_footer)),
                      .traces = kp_alloc(count, 1)};
    KP_EACH (live, &request->live)
        KP_PUSH(&plan->live, *live);
    KP_EACH (module, &request->modules)
        KP_PUSH(&plan->modules, kp_arena_string(&plan->arena, *module));
    kp_init_graph(&plan->graph, count);
    if (!kp_find_base_assets(&plan->base_only, plan->catalog, plan->sku, &request->bases, diag))
        return false;
    kp_find_roots(plan, diag);
    kp_find_supported_roots(plan, diag);
    kp_follower *follower = kp_begin_following(plan, diag);
    walk_and_cook(plan, follower);
    report_failures(plan, request, diag);
    return kp_end_following(follower) && diag->errors == errors;
}

void kp_free_plan(kp_plan *plan)
{
    free(plan->live.items);
    free(plan->modules.items);
    free(plan->bars);
    free(plan->roots.items);
    kp_free_graph(&plan->graph);
    free(plan->places.items);
    free(plan->footers);
    free(plan->traces);
    free(plan->cooked.items);
    kp_table_free(&plan->cooked_by_asset);
    KP_EACH (failure, &plan->failures)
        kp_diag_free(&failure->messages);
    free(plan->failures.items);
    free(plan->gaps.items);
    kp_table_free(&plan->base_only);
    free(plan->opened.items);
    free(plan->probed.items);
    free(plan->inexact.items);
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

bool kp_is_broken(const kp_plan *plan)
{
    KP_EACH (gap, &plan->gaps)
        if (!kp_is_hole(gap))
            return true;
    return false;
}
