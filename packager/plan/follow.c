/* Scans each asset that the walk reaches, and turns its references into edges, a footer and gaps.
 */
#include "kea.h"
#include "packager/catalog/select.h"
#include "packager/plan/steps.h"
#include "packager/scan/resolve.h"
#include "packager/scan/scan.h"
#include "packager/scan/survey.h"

#include <string.h>

/* A scanner with a bug fails on every file, and a few of those say enough. */
enum { MOST_FAILED_SCANS = 20 };

typedef struct follower {
    kp_plan *plan;
    kp_diag *diag;
    size_t visited, surveyed, failed_scans;
    kp_pool set_texts; /* many assets ask for the same set, so each is selected once */
    KP_ARRAY(kp_indices) sets;
    kp_pool warned; /* one rule gives many assets the same misspelt reference */

    /* Of the asset in hand. */
    uint32_t from;
    kp_edges *edges;
    kp_scan scan;
    kp_footer footer;
} follower;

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

/* Among several selectors, a misspelt one would pass unnoticed. */
static void warn_of_unmatched(follower *f, const kp_selection *selection, kp_place place)
{
    KP_EACH (selector, selection) {
        if (selector->optional || selector->takes_back ||
            kp_matches_any(f->plan->catalog, selector, f->diag) ||
            kp_is_waived(f->plan, selector->text))
            continue;
        kp_warn(f->diag, place, "in `needs_all`, '%s' matches no asset", selector->text);
        kp_cure(f->diag, "correct it, or put `optional` before it if it may match nothing");
    }
}

/* A set whose every member is barred still needs them, since an empty one is missing. */
static void note_set(kp_plan *plan, const kp_selection *selection, const kp_indices *set)
{
    KP_EACH (selector, selection)
        KP_EACH (entry, &selector->tags)
            KP_EACH (value, &entry->values)
                KP_PUSH(&plan->set_tags, kp_find_tag(plan->catalog, entry->key, *value));
    KP_EACH (asset, set)
        if (plan->bars[*asset] == KP_UNBARRED)
            return;
    KP_EACH (asset, set)
        plan->found[*asset] = true;
}

static uint32_t select_once(follower *f, const kp_selection *selection, kp_place place)
{
    kp_buffer text = {0};
    KP_EACH (selector, selection)
        kp_append_format(&text, "%s%s", text.size ? ", " : "", selector->text);
    uint32_t number = kp_pool_add(&f->set_texts, kp_buffer_text(&text), text.size);
    kp_buffer_free(&text);
    if (number == f->sets.count) {
        KP_PUSH(&f->sets, (kp_indices){0});
        kp_select(f->plan->catalog, selection, &f->sets.items[number], f->diag);
        note_set(f->plan, selection, &f->sets.items[number]);
        if (f->sets.items[number].count)
            warn_of_unmatched(f, selection, place);
    }
    return number;
}

static bool may_be_empty(const kp_selection *selection)
{
    KP_EACH (selector, selection)
        if (!selector->optional && !selector->takes_back)
            return false;
    return true;
}

static void follow_set(follower *f, const kp_selection *selection, kp_place place)
{
    kp_plan *plan = f->plan;
    uint32_t number = select_once(f, selection, place), label = add_place(f, place);
    const kp_indices *set = &f->sets.items[number];
    kp_gap gap = {.written = f->set_texts.strings.items[number], .from = f->from, .place = place};
    if (!set->count && !may_be_empty(selection))
        kp_add_missing_gap(plan, gap, kp_is_waived(plan, gap.written));
    kp_add_dangling_gaps(plan, selection, gap);
    KP_EACH (asset, set)
        if (plan->bars[*asset] == KP_UNBARRED)
            add_edge(f, *asset, label);
}

static bool is_news(follower *f, const char *written, kp_place place)
{
    const char *key = kp_arena_format(&f->scan.arena, "%s:%s", place.file, written);
    size_t seen = f->warned.strings.count;
    return kp_pool_add(&f->warned, key, strlen(key)) == seen;
}

static void warn_of_url(follower *f, const char *url, kp_place place)
{
    if (kp_is_waived(f->plan, url) || !is_news(f, url, place))
        return;
    kp_warn(f->diag, place, "'%s' is a URL, so it is not in the pack", url);
    kp_cure(f->diag, "refer to a copy among the assets; or, if the game fetches it, list it in the "
                     "project's `allow_missing`");
}

static void warn_of_case(follower *f, const kp_resolution *found, kp_place place)
{
    if (!is_news(f, found->written, place))
        return;
    kp_warn(f->diag, place, "'%s' differs in letter case from the file '%s'", found->written,
            f->plan->catalog->assets.items[found->asset].name);
    kp_cure(f->diag, "spell them alike: keapack ignores case, but other tools may not");
}

static void follow_name(follower *f, const kp_reference *reference, kp_place place)
{
    kp_plan *plan = f->plan;
    kp_resolution found = kp_resolve(plan->catalog, f->from, reference, &f->scan.arena);
    kp_gap gap = {.written = found.written,
                  .name = found.name,
                  .guid = found.guid,
                  .asset = found.asset,
                  .from = f->from,
                  .place = place};
    if (found.wrong_case)
        warn_of_case(f, &found, place);
    if (reference->kind == KP_NEEDS && found.asset == KP_NONE) {
        const char *waiver =
            reference->names.count ? NULL : kp_waiver_of_guid(plan->project, found.guid);
        bool waived = waiver != NULL;
        if (waiver)
            gap.written = gap.name = waiver;
        KP_EACH (candidate, &reference->names)
            waived = waived || kp_is_waived(plan, *candidate);
        kp_add_missing_gap(plan, gap, waived);
    } else if (reference->kind == KP_NEEDS && !kp_add_gap_if_barred(plan, gap)) {
        add_edge(f, found.asset, add_place(f, place));
        return;
    } else if (found.asset == KP_NONE) {
        gap.written = kp_arena_string(&plan->arena, gap.written);
        gap.name = kp_arena_string(&plan->arena, gap.name);
        KP_PUSH(&plan->weak_gaps, gap);
    }
    KP_PUSH(&f->footer.weak, found.guid);
}

static void survey_ahead(follower *f)
{
    enum { MOST_AHEAD = 16384 };
    const kp_indices *queue = &f->plan->graph.reached;
    if (!f->plan->ledger || f->visited < f->surveyed)
        return;
    f->surveyed = queue->count - f->visited < MOST_AHEAD ? queue->count : f->visited + MOST_AHEAD;
    kp_survey_ends(f->plan->project, f->plan->ledger, queue->items + f->visited,
                   f->surveyed - f->visited);
}

static bool expand(void *context, uint32_t asset, kp_edges *edges)
{
    follower *f = context;
    kp_plan *plan = f->plan;
    survey_ahead(f);
    kp_report_progress(plan->progress, "scanning", f->visited++, plan->graph.reached.count);
    f->from = asset;
    f->edges = edges;
    f->footer.needs.count = f->footer.weak.count = 0;
    if (!kp_scan_asset(plan->project, plan->catalog, asset, &f->scan, f->diag))
        f->failed_scans++;
    KP_EACH (opened, &f->scan.opened)
        KP_PUSH(&plan->opened, *opened);
    KP_EACH (found, &f->scan.found)
        plan->found[*found] = true;
    KP_EACH (reference, &f->scan.references) {
        kp_place place = kp_place_of(plan->catalog, asset, reference);
        if (reference->kind == KP_NEEDS_ALL)
            follow_set(f, &reference->selection, place);
        else if (reference->kind == KP_URL)
            warn_of_url(f, reference->names.items[0], place);
        else
            follow_name(f, reference, place);
    }
    uint64_t guid = plan->catalog->assets.items[asset].guid;
    plan->footers[asset] = kp_finish_footer(&f->footer, guid, &plan->arena);
    return f->failed_scans < (plan->ledger && plan->ledger->is_shut_out ? 1 : MOST_FAILED_SCANS);
}

bool kp_follow_references(kp_plan *plan, kp_diag *diag)
{
    follower f = {.plan = plan, .diag = diag, .scan.ledger = plan->ledger};
    kp_walk(&plan->graph, expand, &f);
    bool ok = kp_end_scans(plan->project, &f.scan, diag) && f.failed_scans == 0;
    KP_EACH (set, &f.sets)
        free(set->items);
    free(f.sets.items);
    kp_pool_free(&f.set_texts);
    kp_pool_free(&f.warned);
    kp_free_scan(&f.scan);
    free(f.footer.needs.items);
    free(f.footer.weak.items);
    return ok;
}
