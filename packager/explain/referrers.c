#include "packager/explain/referrers.h"

#include "packager/catalog/select.h"
#include "packager/plan/follow.h"
#include "packager/plan/sources.h"
#include "packager/scan/resolve.h"
#include "packager/scan/scan.h"

typedef struct search {
    const kp_plan *plan;
    kp_arena *arena;
    uint32_t asset; /* KP_NONE for all */
    kp_referrers found;
    kp_scan scan;
    kp_indices targets; /* of the reference at hand */
} search;

static bool is_sought(const search *s, uint32_t asset)
{
    return asset != KP_NONE && (s->asset == KP_NONE || asset == s->asset);
}

static void add(search *s, kp_referrer referrer)
{
    if (referrer.place.file)
        referrer.place.file = kp_arena_string(s->arena, referrer.place.file);
    KP_PUSH(&s->found.references, referrer);
}

static void find_targets(search *s, uint32_t from, const kp_reference *reference, kp_diag *diag)
{
    const kp_catalog *catalog = s->plan->catalog;
    s->targets.count = 0;
    if (reference->kind == KP_NEEDS_ALL && s->asset == KP_NONE) {
        kp_select(catalog, &reference->selection, &s->targets, diag);
    } else if (reference->kind == KP_NEEDS_ALL) {
        if (kp_picked_by(catalog, &reference->selection, s->asset, diag))
            KP_PUSH(&s->targets, s->asset);
    } else if (reference->kind != KP_URL) {
        uint32_t first = kp_resolve(catalog, from, reference, &s->scan.arena).asset;
        uint32_t allowed =
            kp_resolve_allowed(catalog, s->plan->bars, from, reference, &s->scan.arena).asset;
        KP_PUSH(&s->targets, first);
        if (allowed != first)
            KP_PUSH(&s->targets, allowed);
    }
}

/* Of an asset that ships, only the weak references that are in its footer count. */
static void look_into(search *s, uint32_t from, kp_referrer_kind kind, const kp_table *in_footer)
{
    const kp_catalog *catalog = s->plan->catalog;
    kp_diag ignored = {0};
    if (!kp_scan_asset(catalog, from, &s->scan, &ignored))
        KP_PUSH(&s->found.unscanned, from);
    KP_EACH (reference, &s->scan.references) {
        if (in_footer && reference->kind != KP_WEAK)
            continue;
        find_targets(s, from, reference, &ignored);
        KP_EACH (target, &s->targets)
            if (is_sought(s, *target) && *target != from &&
                (!in_footer || kp_table_get(in_footer, *target) != KP_NONE))
                add(s, (kp_referrer){kind, catalog->assets.items[from].name,
                                     kp_place_of(catalog, from, reference), *target,
                                     reference->kind == KP_WEAK});
    }
    kp_diag_free(&ignored);
}

static void find_holes(search *s)
{
    const kp_plan *plan = s->plan;
    KP_EACH (gap, &plan->gaps) {
        if (!is_sought(s, gap->asset))
            continue;
        const char *from = gap->root.live
                               ? kp_symbol_of(plan->symbols, gap->root.live->id, s->arena)
                           : gap->root.supported ? gap->root.supported->path
                                                 : plan->catalog->assets.items[gap->from].name;
        add(s, (kp_referrer){KP_REFERRER_HOLE, from, gap->place, gap->asset});
    }
}

static void find_weak(search *s)
{
    const kp_plan *plan = s->plan;
    const kp_table *by_guid = &plan->catalog->asset_by_guid;
    KP_EACH (live, &plan->live) {
        uint32_t asset = kp_table_get(by_guid, live->id.guid);
        if (live->id.kind == KP_ID_WEAK && is_sought(s, asset))
            add(s, (kp_referrer){KP_REFERRER_WEAK, kp_symbol_of(plan->symbols, live->id, s->arena),
                                 KP_NOWHERE, asset, true});
    }
    KP_EACH (from, &plan->graph.reached) {
        kp_guids guids = kp_footer_weak(plan->footers[*from]);
        kp_table in_footer = {0};
        KP_EACH (weak, &guids) {
            uint32_t asset = kp_table_get(by_guid, *weak);
            if (is_sought(s, asset))
                kp_table_add(&in_footer, asset, 0);
        }
        if (in_footer.count)
            look_into(s, *from, KP_REFERRER_WEAK, &in_footer);
        kp_table_free(&in_footer);
    }
}

static kp_referrers find_references(const kp_plan *plan, uint32_t asset, kp_arena *arena)
{
    const kp_catalog *catalog = plan->catalog;
    search s = {plan, arena, asset, .scan = kp_scan_as_walked(plan)};
    find_holes(&s);
    find_weak(&s);
    for (uint32_t other = 0; other < catalog->assets.count; other++) {
        kp_report_progress(kp_options_of(catalog->runner)->progress, "scanning", other,
                           catalog->assets.count);
        if (!kp_ships(plan, other) && other != asset)
            look_into(&s, other, KP_REFERRER_DEAD, NULL);
    }
    kp_free_scan(&s.scan);
    free(s.targets.items);
    return s.found;
}

kp_referrers kp_find_referrers(const kp_plan *plan, uint32_t asset, kp_arena *arena)
{
    const kp_catalog *catalog = plan->catalog;
    kp_referrers found = find_references(plan, asset, arena);
    for (uint32_t other = 0; other < catalog->assets.count; other++) {
        const kp_piece *piece = catalog->assets.items[other].piece;
        if (piece && piece->sheet == asset && kp_ships(plan, other))
            KP_PUSH(&found.pieces, other);
    }
    bool *used = kp_alloc(catalog->assets.count, sizeof *used);
    kp_mark_used_sources(plan, used);
    found.is_read = used[asset];
    free(used);
    return found;
}

kp_referrers kp_find_all_referrers(const kp_plan *plan, kp_arena *arena)
{
    return find_references(plan, KP_NONE, arena);
}

void kp_free_referrers(kp_referrers *referrers)
{
    free(referrers->references.items);
    free(referrers->pieces.items);
    free(referrers->unscanned.items);
    *referrers = (kp_referrers){0};
}
