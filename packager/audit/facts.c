#include "packager/audit/facts.h"

#include "packager/plan/follow.h"
#include "packager/plan/source_references.h"
#include "packager/scan/candidates.h"
#include "packager/scan/resolve.h"
#include "packager/scan/scan.h"
#include "packager/scan/target.h"

typedef struct collector {
    const kp_plan *plan;
    kp_plan_facts facts;
    kp_resolver resolver;
    kp_scan scan;
    kp_diag ignored; /* the walk has reported all of it */
} collector;

static void add_waived(collector *c, const char *written)
{
    KP_PUSH(&c->facts.waived, kp_arena_string(&c->facts.arena, written));
}

static bool are_all_barred(const kp_plan *plan, const kp_indices *assets)
{
    KP_EACH (asset, assets)
        if (plan->bars[*asset] == KP_UNBARRED)
            return false;
    return true;
}

static void add_set(collector *c, const kp_selection *selection, const kp_indices *members)
{
    const kp_plan *plan = c->plan;
    KP_EACH (selector, selection) {
        KP_EACH (entry, &selector->tags)
            KP_EACH (value, &entry->values)
                KP_PUSH(&c->facts.set_tags, kp_find_tag(plan->catalog, entry->key, *value));
        if (members->count && kp_is_unmatched(plan->catalog, selector, &c->ignored) &&
            kp_allows_missing(plan->project, selector->text))
            add_waived(c, selector->text);
    }
    /* A set whose every member is barred still needs them, since an empty one is missing. */
    if (are_all_barred(plan, members))
        KP_EACH (asset, members)
            c->facts.found[*asset] = true;
}

static void add_reference(collector *c, uint32_t from, const kp_reference *reference)
{
    kp_target target =
        kp_resolve_reference(&c->resolver, from, reference, &c->scan.arena, &c->ignored);
    if (target.waived_as)
        add_waived(c, target.waived_as);
    if (target.is_new_set)
        add_set(c, &reference->selection, &target.members);
    if (reference->kind == KP_WEAK && target.asset == KP_NONE &&
        !kp_resolve_among(&c->plan->base_only, c->plan->catalog, from, reference, KP_NONE,
                          &c->scan.arena))
        KP_PUSH(&c->facts.weak_gaps,
                (kp_gap){.written = kp_arena_string(&c->facts.arena, target.written),
                         .name = kp_arena_string(&c->facts.arena, target.name),
                         .guid = target.guid,
                         .asset = KP_NONE,
                         .from = from,
                         .place = kp_place_of(c->plan->catalog, from, reference)});
}

static void add_references(collector *c, const kp_indices *assets)
{
    KP_EACH (from, assets) {
        kp_scan_asset(c->plan->catalog, *from, &c->scan, &c->ignored);
        kp_choose_candidates(c->plan->catalog, c->plan->bars, *from, &c->scan);
        KP_EACH (reference, &c->scan.references)
            add_reference(c, *from, reference);
    }
}

/* The search for ingredients relies on waivers and tags too. */
static void add_references_of_sources(collector *c)
{
    kp_indices cooked = {0};
    KP_EACH (asset, &c->plan->graph.reached)
        if (kp_cooked_of(c->plan, *asset) && !kp_cooked_of(c->plan, *asset)->has_same_references)
            KP_PUSH(&cooked, *asset);
    kp_resolver resolver = {c->plan->project, c->plan->catalog, c->plan->bars};
    kp_source_references sources = {&resolver, &c->scan};
    kp_scan_sources(&sources, &cooked, &c->ignored);
    c->scan.takes_sources = true;
    add_references(c, &sources.files);
    kp_free_source_references(&sources);
    kp_free_resolver(&resolver);
    free(cooked.items);
}

kp_plan_facts kp_find_plan_facts(const kp_plan *plan)
{
    collector c = {.plan = plan,
                   .facts.found = kp_alloc(plan->catalog->assets.count, sizeof(bool)),
                   .resolver = {plan->project, plan->catalog, plan->bars},
                   .scan = kp_scan_as_walked(plan)};
    KP_EACH (asset, &plan->probed)
        c.facts.found[*asset] = true;
    add_references(&c, &plan->inexact);
    add_references_of_sources(&c);
    kp_free_resolver(&c.resolver);
    kp_free_scan(&c.scan);
    kp_diag_free(&c.ignored);
    return c.facts;
}

void kp_free_plan_facts(kp_plan_facts *facts)
{
    free(facts->found);
    free(facts->weak_gaps.items);
    free(facts->waived.items);
    free(facts->set_tags.items);
    kp_arena_free(&facts->arena);
}
