#include "packager/explain/referrers.h"

#include "packager/catalog/select.h"
#include "packager/plan/follow.h"
#include "packager/plan/sources.h"
#include "packager/scan/resolve.h"
#include "packager/scan/scan.h"

typedef struct search {
    const kp_plan *plan;
    kp_arena *arena;
    uint32_t asset;
    kp_referrers found;
    kp_scan scan;
} search;

static void add(search *s, kp_referrer_kind kind, const char *from, kp_place place)
{
    place.file = place.file ? kp_arena_string(s->arena, place.file) : NULL;
    KP_PUSH(&s->found.references, (kp_referrer){kind, from, place});
}

static bool names_it(search *s, uint32_t from, const kp_reference *reference, kp_diag *diag)
{
    const kp_catalog *catalog = s->plan->catalog;
    if (reference->kind == KP_NEEDS_ALL)
        return kp_picked_by(catalog, &reference->selection, s->asset, diag) != NULL;
    return reference->kind != KP_URL &&
           (kp_resolve(catalog, from, reference, &s->scan.arena).asset == s->asset ||
            kp_resolve_allowed(catalog, s->plan->bars, from, reference, &s->scan.arena).asset ==
                s->asset);
}

static void look_into(search *s, uint32_t from, kp_referrer_kind kind)
{
    const kp_catalog *catalog = s->plan->catalog;
    kp_diag ignored = {0};
    if (!kp_scan_asset(catalog, from, &s->scan, &ignored))
        KP_PUSH(&s->found.unscanned, from);
    KP_EACH (reference, &s->scan.references)
        if ((kind == KP_REFERRER_DEAD || reference->kind == KP_WEAK) &&
            names_it(s, from, reference, &ignored))
            add(s, kind, catalog->assets.items[from].name, kp_place_of(catalog, from, reference));
    kp_diag_free(&ignored);
}

static void find_holes(search *s)
{
    const kp_plan *plan = s->plan;
    KP_EACH (gap, &plan->gaps) {
        if (gap->asset != s->asset)
            continue;
        add(s, KP_REFERRER_HOLE,
            gap->root.live        ? kp_symbol_of(plan->symbols, gap->root.live->id, s->arena)
            : gap->root.supported ? gap->root.supported->path
                                  : plan->catalog->assets.items[gap->from].name,
            gap->place);
    }
}

static void find_weak(search *s)
{
    const kp_plan *plan = s->plan;
    uint64_t guid = plan->catalog->assets.items[s->asset].guid;
    KP_EACH (live, &plan->live)
        if (live->id.kind == KP_ID_WEAK && live->id.guid == guid)
            add(s, KP_REFERRER_WEAK, kp_symbol_of(plan->symbols, live->id, s->arena), KP_NOWHERE);
    KP_EACH (from, &plan->graph.reached) {
        kp_guids guids = kp_footer_weak(plan->footers[*from]);
        KP_EACH (weak, &guids)
            if (*weak == guid)
                look_into(s, *from, KP_REFERRER_WEAK);
    }
}

kp_referrers kp_find_referrers(const kp_plan *plan, uint32_t asset, kp_arena *arena)
{
    const kp_catalog *catalog = plan->catalog;
    search s = {plan, arena, asset, .scan = kp_scan_as_walked(plan)};
    find_holes(&s);
    find_weak(&s);
    for (uint32_t other = 0; other < catalog->assets.count; other++) {
        kp_report_progress(kp_options_of(catalog->runner)->progress, "scanning", other,
                           catalog->assets.count);
        const kp_piece *piece = catalog->assets.items[other].piece;
        if (!kp_ships(plan, other) && other != asset)
            look_into(&s, other, KP_REFERRER_DEAD);
        else if (piece && piece->sheet == asset)
            KP_PUSH(&s.found.pieces, other);
    }
    bool *used = kp_alloc(catalog->assets.count, sizeof *used);
    kp_mark_used_sources(plan, used);
    s.found.is_read = used[asset];
    free(used);
    kp_free_scan(&s.scan);
    return s.found;
}

void kp_free_referrers(kp_referrers *referrers)
{
    free(referrers->references.items);
    free(referrers->pieces.items);
    free(referrers->unscanned.items);
    *referrers = (kp_referrers){0};
}
