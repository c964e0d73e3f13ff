#include "packager/plan/follow.h"

#include "packager/plan/cooking.h"
#include "packager/plan/ingredients.h"
#include "packager/plan/steps.h"
#include "packager/scan/candidates.h"
#include "packager/scan/resolve.h"
#include "packager/scan/scan.h"
#include "packager/scan/target.h"

#include <string.h>

/* A scanner with a bug fails on every file, and a few of those say enough. */
enum { MOST_FAILED_SCANS = 20 };

struct kp_follower {
    kp_plan *plan;
    kp_diag *diag;
    kp_resolver resolver;
    kp_overlaps overlaps;
    size_t followed, failed_scans;
    bool is_stopped;
    kp_pool warned; /* one rule gives many assets the same misspelt reference */

    /* Of the current asset. */
    uint32_t from;
    kp_edges *edges;
    kp_scan scan;
    kp_footer_draft footer;
};

static bool is_first_warning(kp_follower *f, const char *written, kp_place place)
{
    const char *key = kp_arena_format(&f->scan.arena, "%s:%s", place.file, written);
    size_t seen = f->warned.strings.count;
    return kp_pool_add(&f->warned, key, strlen(key)) == seen;
}

static void warn_of_url(kp_follower *f, const kp_target *target, kp_place place)
{
    if (target->waived_as || !is_first_warning(f, target->written, place))
        return;
    kp_warn(f->diag, place, "'%s' is a URL, so it is not in the pack", target->written);
    kp_cure(f->diag, "refer to a copy among the assets; or, if the game fetches it, list it in the "
                     "project's `allow_missing`");
}

static void warn_of_case(kp_follower *f, const kp_target *target, kp_place place)
{
    if (!is_first_warning(f, target->written, place))
        return;
    kp_warn(f->diag, place, "'%s' differs in letter case from the file '%s'", target->written,
            f->plan->catalog->assets.items[target->asset].name);
    kp_cure(f->diag, "spell them alike: keapack ignores case, but other tools may not");
}

/* Among several selectors, a misspelt one would pass unnoticed. */
static void warn_of_unmatched(kp_follower *f, const kp_selection *selection, kp_place place)
{
    KP_EACH (selector, selection) {
        if (!kp_is_unmatched(f->plan->catalog, selector, f->diag) ||
            kp_allows_missing(f->plan->project, selector->text))
            continue;
        kp_warn(f->diag, place, "in `needs_all`, '%s' matches no asset", selector->text);
        kp_cure(f->diag, "correct it, or put `optional` before it if it may match nothing");
    }
}

static uint32_t add_place(kp_follower *f, kp_place place)
{
    KP_PUSH(&f->plan->places, place);
    return (uint32_t)f->plan->places.count - 1;
}

static void add_edge(kp_follower *f, uint32_t to, uint32_t label)
{
    KP_PUSH(f->edges, (kp_edge){to, label});
    KP_PUSH(&f->footer.needs, f->plan->catalog->assets.items[to].guid);
}

/* A set passes over its barred members. */
static void follow_set(kp_follower *f, const kp_selection *selection, const kp_target *target,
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
static void follow_name(kp_follower *f, bool is_strong, const kp_target *target, kp_gap gap)
{
    if (target->wrong_case)
        warn_of_case(f, target, gap.place);
    if (is_strong && target->status == KP_TARGET_FOUND && !kp_add_gap_if_barred(f->plan, gap))
        add_edge(f, target->asset, add_place(f, gap.place));
    else
        KP_PUSH(&f->footer.weak, target->guid);
}

static const char *list_candidates(kp_arena *arena, const kp_strings *names)
{
    kp_buffer text = {0};
    KP_EACH (name, names)
        kp_append_format(&text, "%s'%s'", text.size ? ", " : "", *name);
    const char *list = kp_arena_string(arena, kp_buffer_text(&text));
    kp_buffer_free(&text);
    return list;
}

/* Returns whether the reference means an asset that only a base holds. */
static bool follow_into_base(kp_follower *f, const kp_reference *reference, uint32_t own)
{
    const kp_plan *plan = f->plan;
    if (!plan->base_only.count || (reference->kind != KP_NEEDS && reference->kind != KP_WEAK))
        return false;
    bool is_allowed = own != KP_NONE && plan->bars[own] == KP_UNBARRED;
    uint64_t guid = kp_resolve_among(&plan->base_only, plan->catalog, f->from, reference,
                                     is_allowed ? own : KP_NONE, &f->scan.arena);
    kp_guids *list = reference->kind == KP_NEEDS ? &f->footer.needs : &f->footer.weak;
    if (guid)
        KP_PUSH(list, guid);
    return guid != 0;
}

/* Returns whether the reference is the name of one asset that exists. */
static bool follow(kp_follower *f, const kp_reference *reference)
{
    kp_target target =
        kp_resolve_reference(&f->resolver, f->from, reference, &f->scan.arena, f->diag);
    if (follow_into_base(f, reference, target.asset))
        return false;
    kp_gap gap = {.written = target.written,
                  .name = target.name,
                  .guid = target.guid,
                  .asset = target.asset,
                  .from = f->from,
                  .place = kp_place_of(f->plan->catalog, f->from, reference)};
    if (reference->names.count > 1 && (target.asset == KP_NONE || f->plan->bars[target.asset]))
        gap.candidates = list_candidates(&f->plan->arena, &reference->names);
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

static const kp_source *file_of(const void *plan, uint32_t asset)
{
    const kp_cooked *cooked = kp_cooked_of(plan, asset);
    return cooked && !cooked->has_same_references
               ? cooked->output
               : ((const kp_plan *)plan)->catalog->assets.items[asset].source;
}

kp_scan kp_scan_as_walked(const kp_plan *plan)
{
    return (kp_scan){.file_of = file_of, .context = plan};
}

kp_follower *kp_begin_following(kp_plan *plan, kp_diag *diag)
{
    kp_follower *f = kp_alloc(1, sizeof *f);
    *f = (kp_follower){plan, diag, {plan->project, plan->catalog, plan->bars}, .overlaps = {plan}};
    f->scan = kp_scan_as_walked(plan);
    return f;
}

bool kp_cook_ahead_of(kp_follower *f, const kp_indices *assets)
{
    size_t messages = f->diag->messages.count, opened = f->plan->opened.count;
    kp_cooking cooking = {f->plan, &f->resolver, &f->overlaps, &f->scan};
    f->is_stopped = assets->count && !kp_cook_assets(&cooking, assets, f->diag);
    f->followed += f->plan->opened.count - opened;
    KP_EACH (asset, assets)
        f->plan->traces[*asset] |= f->diag->messages.count > messages ? KP_LEFT_WARNING : 0;
    return !f->is_stopped;
}

bool kp_scan_ahead_of(kp_follower *f, const uint32_t *assets, size_t count)
{
    kp_indices ready = {0};
    for (size_t i = 0; i < count; i++)
        if (!kp_awaits_cooking(f->plan, assets[i]))
            KP_PUSH(&ready, assets[i]);
    f->is_stopped = !kp_scan_ahead(f->plan->catalog, ready.items, ready.count, &f->scan, f->diag);
    free(ready.items);
    return !f->is_stopped;
}

static void scan_asset(kp_follower *f)
{
    kp_plan *plan = f->plan;
    if (!kp_scan_asset(plan->catalog, f->from, &f->scan, f->diag))
        f->failed_scans++;
    KP_SORT_UNIQUE(&f->scan.opened, kp_compare_indices);
    KP_EACH (opened, &f->scan.opened)
        KP_PUSH(&plan->opened, (kp_opening){f->from, *opened});
    KP_EACH (candidate, &f->scan.candidates)
        KP_PUSH(&plan->opened, (kp_opening){f->from, *candidate});
    KP_EACH (watched, &f->scan.watched)
        KP_PUSH(&plan->opened, (kp_opening){f->from, *watched});
    kp_choose_candidates(plan->catalog, plan->bars, f->from, &f->scan);
    KP_EACH (found, &f->scan.found)
        KP_PUSH(&plan->probed, *found);
}

bool kp_follow_asset(void *context, uint32_t asset, kp_edges *edges)
{
    kp_follower *f = context;
    kp_plan *plan = f->plan;
    if (kp_awaits_cooking(plan, asset))
        return false;
    size_t gaps = plan->gaps.count, messages = f->diag->messages.count;
    f->from = asset;
    f->edges = edges;
    f->footer.needs.count = f->footer.weak.count = 0;
    size_t openings = plan->opened.count;
    scan_asset(f);
    bool is_exact = true;
    KP_EACH (reference, &f->scan.references)
        is_exact &= follow(f, reference);
    kp_check_ingredients(plan, &f->overlaps, asset, &f->scan.opened, gaps);
    f->followed += f->scan.references.count + plan->opened.count - openings;
    if (!is_exact)
        KP_PUSH(&plan->inexact, asset);
    uint64_t guid = plan->catalog->assets.items[asset].guid;
    plan->footers[asset] = kp_finish_footer(&f->footer, guid, &plan->arena);
    plan->traces[asset] |= (uint8_t)((plan->gaps.count > gaps ? KP_LEFT_GAP : 0) |
                                     (plan->opened.count > openings ? KP_LEFT_OPENING : 0) |
                                     (f->diag->messages.count > messages ? KP_LEFT_WARNING : 0));
    return f->failed_scans < MOST_FAILED_SCANS;
}

size_t kp_references_followed(const kp_follower *f)
{
    return f->followed;
}

bool kp_end_following(kp_follower *f)
{
    bool ok = !f->is_stopped && f->failed_scans == 0 && !f->plan->failures.count;
    f->plan->keeps_state = f->scan.keeps_state;
    kp_free_resolver(&f->resolver);
    kp_free_overlaps(&f->overlaps);
    kp_pool_free(&f->warned);
    kp_free_scan(&f->scan);
    free(f->footer.needs.items);
    free(f->footer.weak.items);
    free(f);
    return ok;
}
