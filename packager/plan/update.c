#include "packager/plan/update.h"

#include "packager/plan/cooking.h"
#include "packager/plan/follow.h"

static void link_readers(const kp_plan *plan, kp_plan_updater *updater)
{
    for (; updater->linked < plan->opened.count; updater->linked++) {
        kp_opening opening = plan->opened.items[updater->linked];
        kp_add_link(&updater->readers, opening.asset, opening.reader);
    }
}

/* The assets that ship, and whose scans may now give something else. */
static kp_indices find_stale(const kp_plan *plan, kp_plan_updater *updater,
                             const kp_indices *changed)
{
    kp_indices stale = {0};
    link_readers(plan, updater);
    KP_EACH (asset, changed) {
        if (kp_ships(plan, *asset))
            KP_PUSH(&stale, *asset);
        KP_EACH_LINK(reader, &updater->readers, *asset)
        if (kp_ships(plan, reader->value))
            KP_PUSH(&stale, reader->value);
    }
    KP_SORT_UNIQUE(&stale, kp_compare_indices);
    return stale;
}

/* Removes the gaps and openings that the scans of these assets gave. False if one had a warning. */
static bool forget(kp_plan *plan, kp_plan_updater *updater, const kp_indices *assets)
{
    unsigned traces = 0;
    KP_EACH (asset, assets) {
        traces |= plan->traces[*asset];
        plan->traces[*asset] = 0;
        kp_table_remove(&plan->cooked_by_asset, *asset);
        plan->footers[*asset] = (kp_footer){0};
        updater->is_stale[*asset] = true;
    }
    if (traces & KP_LEFT_GAP) {
        size_t kept = 0;
        KP_EACH (gap, &plan->gaps)
            if (gap->from == KP_NONE || !updater->is_stale[gap->from])
                plan->gaps.items[kept++] = *gap;
        plan->gaps.count = kept;
    }
    if (traces & KP_LEFT_OPENING) {
        link_readers(plan, updater);
        updater->linked = 0;
        KP_EACH (opening, &plan->opened)
            if (!updater->is_stale[opening->reader])
                plan->opened.items[updater->linked++] = *opening;
        plan->opened.count = updater->linked;
    }
    KP_EACH (asset, assets)
        updater->is_stale[*asset] = false;
    return !(traces & KP_LEFT_WARNING);
}

static size_t size_of(const kp_plan *plan)
{
    return plan->graph.edges.count + plan->places.count + plan->probed.count + plan->inexact.count;
}

static bool cook_again(const kp_plan *plan, kp_follower *follower, const kp_indices *stale)
{
    kp_indices uncooked = {0};
    KP_EACH (asset, stale)
        if (kp_awaits_cooking(plan, *asset))
            KP_PUSH(&uncooked, *asset);
    bool ok = kp_cook_ahead_of(follower, &uncooked);
    free(uncooked.items);
    return ok;
}

typedef struct noting {
    kp_follower *follower;
    kp_indices *touched;
} noting;

static bool note_and_follow(void *context, uint32_t asset, kp_edges *edges)
{
    const noting *n = context;
    KP_PUSH(n->touched, asset);
    return kp_follow_asset(n->follower, asset, edges);
}

static bool follow_again(kp_plan *plan, kp_plan_updater *updater, const kp_indices *stale)
{
    kp_diag diag = {0};
    kp_indices lost = {0};
    kp_follower *follower = kp_begin_following(plan, &diag);
    size_t before = size_of(plan);
    bool ok = forget(plan, updater, stale) && cook_again(plan, follower, stale) &&
              kp_scan_ahead_of(follower, stale->items, stale->count) &&
              kp_walk_again(&plan->graph, &updater->rewalk, stale, note_and_follow,
                            &(noting){follower, &updater->touched}, &lost);
    KP_EACH (asset, &lost)
        KP_PUSH(&updater->touched, *asset);
    updater->work += size_of(plan) - before + kp_references_followed(follower) + stale->count;
    ok = kp_end_following(follower) && ok && !diag.messages.count && !plan->keeps_state &&
         forget(plan, updater, &lost);
    free(lost.items);
    kp_diag_free(&diag);
    return ok;
}

bool kp_update_plan(kp_plan *plan, kp_plan_updater *updater, const kp_indices *changed)
{
    if (!updater->is_stale) {
        updater->is_stale = kp_alloc(plan->graph.node_count, sizeof *updater->is_stale);
        updater->budget = size_of(plan) + plan->graph.node_count + 64;
    }
    if (plan->keeps_state || updater->work > updater->budget)
        return false;
    KP_EACH (asset, changed)
        KP_PUSH(&updater->touched, *asset);
    updater->work += changed->count;
    kp_indices stale = find_stale(plan, updater, changed);
    bool ok = !stale.count || (follow_again(plan, updater, &stale) && !kp_is_broken(plan));
    free(stale.items);
    return ok;
}

void kp_free_plan_updater(kp_plan_updater *updater)
{
    kp_free_rewalk(&updater->rewalk);
    kp_free_links(&updater->readers);
    free(updater->is_stale);
    free(updater->touched.items);
    *updater = (kp_plan_updater){0};
}
