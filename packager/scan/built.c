#include "packager/scan/built.h"

#include "packager/catalog/build_input.h"
#include "packager/catalog/maps.h"
#include "packager/scan/cached.h"

static void add_need(kp_references *out, const char *name, kp_place place, kp_arena *arena)
{
    name = kp_arena_string(arena, name);
    kp_strings names = {kp_arena_copy(arena, &name, 1, sizeof name), 1};
    KP_PUSH(out, (kp_reference){.kind = KP_NEEDS, .names = names, .place = place});
}

static bool log_questions(kp_inquiry *q, const kp_import *world, const kp_map_trace *trace,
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
    const kp_catalog *catalog = q->catalog;
    kp_import world = {0};
    kp_map_trace trace = {0};
    bool ok = kp_import_map(catalog, q->index, &world, &trace, diag) &&
              kp_check_map_cuts(catalog, &world, diag) &&
              (!q->scan->ledger || log_questions(q, &world, &trace, diag));
    kp_pool_free(&trace.sought);
    kp_pool_free(&trace.read);
    for (size_t i = 0; ok && i < world.needs.count; i++) {
        const kp_import_need *need = &world.needs.items[i];
        add_need(&q->scan->references, need->name, kp_place_by_path(catalog, need->place),
                 &q->scan->arena);
    }
    kp_free_import(&world);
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

bool kp_scan_cooked(kp_inquiry *inquiry, kp_diag *diag)
{
    const kp_catalog *catalog = inquiry->catalog;
    if (kp_type_of(catalog->assets.items[inquiry->index].type)->import)
        return scan_map(inquiry, diag);
    kp_type_references found = {0};
    bool ok = kp_type_references_of(catalog, inquiry->index, &found, diag);
    KP_EACH (reference, &found)
        add_need(&inquiry->scan->references, reference->name, reference->place,
                 &inquiry->scan->arena);
    free(found.items);
    return ok;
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
