#include "packager/scan/built.h"

#include "packager/catalog/maps.h"
#include "packager/scan/cached.h"

static void add_need(kp_references *out, const char *name, kp_place place, kp_arena *arena)
{
    name = kp_arena_string(arena, name);
    kp_strings names = {kp_arena_copy(arena, &name, 1, sizeof name), 1};
    KP_PUSH(out, (kp_reference){.kind = KP_NEEDS, .names = names, .place = place});
}

static bool log_questions(kp_inquiry *q, const kp_world *world, const kp_map_trace *trace,
                          kp_diag *diag)
{
    KP_EACH (name, &trace->sought.strings)
        kp_ask_for_path(q, *name);
    KP_EACH (name, &trace->read.strings)
        if (!kp_ask_for_contents(q, *name, diag))
            return false;
    KP_EACH (cut, &world->cuts)
        kp_ask_for_cut(q, kp_map_cut_guid(cut));
    return true;
}

static bool build_map(kp_inquiry *q, const void *context, kp_diag *diag)
{
    (void)context;
    kp_catalog *catalog = q->catalog;
    kp_world world = {0};
    kp_map_trace trace = {0};
    bool ok = kp_trace_map(catalog, q->index, &world, &trace, diag) &&
              kp_check_map_cuts(catalog, &world, diag) &&
              (!q->scan->ledger || log_questions(q, &world, &trace, diag));
    kp_pool_free(&trace.sought);
    kp_pool_free(&trace.read);
    const char *given = NULL, *kept = NULL;
    for (size_t i = 0; ok && i < world.needs.count; i++) {
        const kp_world_need *need = &world.needs.items[i];
        if (need->place.file != given)
            kept = kp_arena_string(&catalog->arena, given = need->place.file);
        add_need(&q->scan->references, need->name, KP_AT(kept, need->place.line), &q->scan->arena);
    }
    kp_free_world(&world);
    return ok;
}

static bool scan_map(kp_inquiry *q, kp_diag *diag)
{
    if (!kp_scan_or_recall(q, &(kp_scan_job){.run = build_map}, diag))
        return false;
    if (q->scan->ledger)
        kp_set_inputs(q->scan->ledger, q->index, kp_digest_of(q->log.data, q->log.size));
    return true;
}

static bool scan_sound(const kp_catalog *catalog, const kp_asset *sound, kp_arena *arena,
                       kp_references *out, kp_diag *diag)
{
    const kp_recipe *recipe = sound->recipe;
    if (!recipe || !recipe->next)
        return true;
    add_need(out, recipe->next, recipe->place, arena);
    uint32_t next = kp_find_asset(catalog, kp_next_sound(recipe, arena));
    if (next == KP_NONE || catalog->assets.items[next].type == KEA_TYPE_SOUND)
        return true;
    kp_fail(diag, recipe->place, "'%s' goes on to '%s', which is no sound", sound->name,
            recipe->next);
    return kp_cure(diag, "import it with type = \"sound\"");
}

bool kp_scan_cooked(kp_inquiry *inquiry, kp_diag *diag)
{
    const kp_catalog *catalog = inquiry->catalog;
    const kp_asset *asset = &catalog->assets.items[inquiry->index];
    kp_references *out = &inquiry->scan->references;
    kp_arena *arena = &inquiry->scan->arena;
    if (asset->type == KEA_TYPE_SSWM)
        return scan_map(inquiry, diag);
    if (asset->type == KEA_TYPE_SOUND)
        return scan_sound(catalog, asset, arena, out, diag);
    if (kp_is_sheet_type(asset->type)) {
        const kp_cut *cut = kp_cut_of(catalog, asset);
        KP_EACH (piece, &cut->pieces)
            add_need(out, kp_asset_by_guid(catalog, *piece)->name, cut->place, arena);
    }
    return true;
}

bool kp_try_scanning_cooked(kp_catalog *catalog, uint32_t index, kp_diag *diag)
{
    kp_scan scan = {0};
    kp_inquiry inquiry = {.catalog = catalog, .index = index, .scan = &scan};
    bool ok = kp_scan_cooked(&inquiry, diag);
    kp_free_inquiry(&inquiry);
    kp_free_scan(&scan);
    return ok;
}
