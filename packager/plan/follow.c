/* The walk: scans each asset that is reached, and turns its references into edges, a footer and
 * gaps. */
#include "packager/plan/steps.h"
#include "packager/scan/resolve.h"
#include "packager/scan/scan.h"
#include "packager/scan/survey.h"
#include "packager/scan/target.h"

#include <string.h>

/* A scanner with a bug fails on every file, and a few of those say enough. */
enum { MOST_FAILED_SCANS = 20 };

typedef struct follower {
    kp_plan *plan;
    const kp_plan_request *request;
    kp_diag *diag;
    kp_resolver resolver;
    size_t visited, surveyed, failed_scans;
    kp_pool warned; /* one rule gives many assets the same misspelt reference */

    /* Of the current asset. */
    uint32_t from;
    kp_edges *edges;
    kp_scan scan;
    kp_footer_draft footer;
} follower;

static bool is_first_warning(follower *f, const char *written, kp_place place)
{
    const char *key = kp_arena_format(&f->scan.arena, "%s:%s", place.file, written);
    size_t seen = f->warned.strings.count;
    return kp_pool_add(&f->warned, key, strlen(key)) == seen;
}

static void warn_of_url(follower *f, const kp_target *target, kp_place place)
{
    if (target->waived_as || !is_first_warning(f, target->written, place))
        return;
    kp_warn(f->diag, place, "'%s' is a URL, so it is not in the pack", target->written);
    kp_cure(f->diag, "refer to a copy among the assets; or, if the game fetches it, list it in the "
                     "project's `allow_missing`");
}

static void warn_of_case(follower *f, const kp_target *target, kp_place place)
{
    if (!is_first_warning(f, target->written, place))
        return;
    kp_warn(f->diag, place, "'%s' differs in letter case from the file '%s'", target->written,
            f->plan->catalog->assets.items[target->asset].name);
    kp_cure(f->diag, "spell them alike: keapack ignores case, but other tools may not");
}

/* Among several selectors, a misspelt one would pass unnoticed. */
static void warn_of_unmatched(follower *f, const kp_selection *selection, kp_place place)
{
    KP_EACH (selector, selection) {
        if (!kp_is_unmatched(f->plan->catalog, selector, f->diag) ||
            kp_allows_missing(f->plan->project, selector->text))
            continue;
        kp_warn(f->diag, place, "in `needs_all`, '%s' matches no asset", selector->text);
        kp_cure(f->diag, "correct it, or put `optional` before it if it may match nothing");
    }
}

static uint32_t add_place(follower *f, kp_place place)
{
    KP_PUSH(&f->plan->places, place);
    return (uint32_t)f->plan->places.count - 1;
}

static void add_edge(follower *f, uint32_t to, uint32_t label)
{
    KP_PUSH(f->edges, (kp_edge){to, label});
    KP_PUSH(&f->footer.needs, f->plan->catalog->assets.items[to].guid);
}

/* A set passes over its barred members. */
static void follow_set(follower *f, const kp_selection *selection, const kp_target *target,
                       kp_gap gap)
{
    if (target->is_new_set && target->members.count)
        warn_of_unmatched(f, selection, gap.place);
    kp_add_dangling_gaps(f->plan, selection, gap);
    uint32_t label = add_place(f, gap.place);
    KP_EACH (asset, &target->members)
        if (f->plan->bars[*asset] == KP_UNBARRED)
            add_edge(f, *asset, label);
}

/* The footer lists as weak whatever the pack need not hold. */
static void follow_name(follower *f, bool is_strong, const kp_target *target, kp_gap gap)
{
    if (target->wrong_case)
        warn_of_case(f, target, gap.place);
    if (is_strong && target->status == KP_TARGET_FOUND && !kp_add_gap_if_barred(f->plan, gap))
        add_edge(f, target->asset, add_place(f, gap.place));
    else
        KP_PUSH(&f->footer.weak, target->guid);
}

/* Returns whether the reference is the name of one asset that exists. */
static bool follow(follower *f, const kp_reference *reference)
{
    kp_target target =
        kp_resolve_reference(&f->resolver, f->from, reference, &f->scan.arena, f->diag);
    kp_gap gap = {.written = target.written,
                  .name = target.name,
                  .guid = target.guid,
                  .asset = target.asset,
                  .from = f->from,
                  .place = kp_place_of(f->plan->catalog, f->from, reference)};
    /* A file's own footer has only a GUID, but `allow_missing` has the name. */
    if (target.waived_as && reference->kind == KP_NEEDS && !reference->names.count)
        gap.written = gap.name = target.waived_as;
    if (target.status == KP_TARGET_MISSING || target.status == KP_TARGET_WAIVED)
        kp_add_missing_gap(f->plan, gap, target.status == KP_TARGET_WAIVED);

    if (reference->kind == KP_NEEDS_ALL)
        follow_set(f, &reference->selection, &target, gap);
    else if (reference->kind == KP_URL)
        warn_of_url(f, &target, gap.place);
    else
        follow_name(f, reference->kind == KP_NEEDS, &target, gap);
    return target.asset != KP_NONE;
}

static void survey_ahead(follower *f)
{
    enum { MOST_AHEAD = 16384 };
    const kp_indices *queue = &f->plan->graph.reached;
    if (!f->request->ledger || f->visited < f->surveyed)
        return;
    f->surveyed = queue->count - f->visited < MOST_AHEAD ? queue->count : f->visited + MOST_AHEAD;
    kp_survey_ends(f->plan->project, f->request->ledger, queue->items + f->visited,
                   f->surveyed - f->visited);
}

static void scan_asset(follower *f)
{
    kp_plan *plan = f->plan;
    survey_ahead(f);
    kp_report_progress(f->request->progress, "scanning", f->visited++, plan->graph.reached.count);
    if (!kp_scan_asset(f->request->project, plan->catalog, f->from, &f->scan, f->diag))
        f->failed_scans++;
    KP_EACH (opened, &f->scan.opened)
        KP_PUSH(&plan->opened, *opened);
    KP_EACH (found, &f->scan.found)
        KP_PUSH(&plan->probed, *found);
}

static bool expand(void *context, uint32_t asset, kp_edges *edges)
{
    follower *f = context;
    kp_plan *plan = f->plan;
    f->from = asset;
    f->edges = edges;
    f->footer.needs.count = f->footer.weak.count = 0;
    scan_asset(f);
    bool is_exact = true;
    KP_EACH (reference, &f->scan.references)
        is_exact &= follow(f, reference);
    if (!is_exact)
        KP_PUSH(&plan->inexact, asset);
    uint64_t guid = plan->catalog->assets.items[asset].guid;
    plan->footers[asset] = kp_finish_footer(&f->footer, guid, &plan->arena);
    const kp_ledger *ledger = f->request->ledger;
    return f->failed_scans < (ledger && ledger->is_shut_out ? 1 : MOST_FAILED_SCANS);
}

bool kp_follow_references(kp_plan *plan, const kp_plan_request *request, kp_diag *diag)
{
    follower f = {
        plan, request, diag, {plan->project, plan->catalog}, .scan.ledger = request->ledger};
    kp_walk(&plan->graph, expand, &f);
    bool ok = kp_end_scans(request->project, &f.scan, diag) && f.failed_scans == 0;
    kp_free_resolver(&f.resolver);
    kp_pool_free(&f.warned);
    kp_free_scan(&f.scan);
    free(f.footer.needs.items);
    free(f.footer.weak.items);
    return ok;
}
