#include "packager/plan/sources.h"

#include "packager/catalog/imports.h"
#include "packager/catalog/maps.h"

/* `explained` is by cut: some map that is in use gives it. */
static void mark_import(const kp_catalog *catalog, const kp_import *world, bool *used,
                        bool *explained)
{
    KP_EACH (source, &world->sources)
        used[kp_find_asset(catalog, source->name)] = true;
    KP_EACH (wanted, &world->cuts) {
        uint32_t cut = kp_find_map_cut(catalog, wanted);
        if (cut != KP_NONE && catalog->cuts.items[cut].is_from_map)
            explained[cut] = true;
    }
}

static void mark_map(const kp_catalog *catalog, uint32_t map, bool *used, bool *explained,
                     kp_table *collections)
{
    const kp_import *world = &kp_import_of(catalog, map)->import;
    mark_import(catalog, world, used, explained);
    KP_EACH (collection, &world->collections) {
        uint32_t number = kp_find_collection(catalog, collection);
        uint32_t next = (uint32_t)collections->count;
        if (kp_table_add(collections, number, next) == next)
            mark_import(catalog, &catalog->imports.items[number].import, used, explained);
    }
}

static void mark_cut(const kp_catalog *catalog, uint32_t number, bool *used, bool *explained,
                     kp_table *collections)
{
    const kp_cut *cut = &catalog->cuts.items[number];
    used[kp_table_get(&catalog->asset_by_guid, cut->image)] = true;
    if (!cut->source || explained[number])
        return;
    uint32_t source = kp_table_get(&catalog->asset_by_guid, cut->source);
    used[source] = explained[number] = true;
    if (cut->is_from_map)
        mark_map(catalog, source, used, explained, collections);
}

void kp_mark_used_sources(const kp_plan *plan, bool *used)
{
    const kp_catalog *catalog = plan->catalog;
    bool *explained = kp_alloc(catalog->cuts.count, sizeof *explained);
    kp_table collections = {0};
    KP_EACH (index, &plan->graph.reached) {
        used[*index] = true;
        if (kp_type_of(catalog->assets.items[*index].type)->import)
            mark_map(catalog, *index, used, explained, &collections);
    }
    KP_EACH (index, &plan->graph.reached) {
        const kp_asset *asset = &catalog->assets.items[*index];
        if (asset->piece)
            mark_cut(catalog, asset->piece->cut, used, explained, &collections);
        else if (kp_is_sheet_type(asset->type))
            mark_cut(catalog, kp_table_get(&catalog->cut_by_guid, asset->guid), used, explained,
                     &collections);
    }
    KP_EACH (opening, &plan->opened)
        used[opening->asset] = true;
    kp_table_free(&collections);
    free(explained);
}

void kp_mark_cutters(const kp_catalog *catalog, bool *used, bool *explained)
{
    kp_table collections = {0};
    for (uint32_t i = 0; i < catalog->assets.count; i++)
        if (used[i] && kp_type_of(catalog->assets.items[i].type)->import)
            mark_map(catalog, i, used, explained, &collections);
    for (uint32_t i = 0; i < catalog->assets.count; i++) {
        const kp_asset *asset = &catalog->assets.items[i];
        /* An image with options but no type is a slip unless something cuts it. */
        bool needs_cut = kp_is_sheet_type(asset->type) || (asset->recipe && !asset->type);
        if (used[i] && asset->piece)
            mark_cut(catalog, asset->piece->cut, used, explained, &collections);
        else if (used[i] && needs_cut)
            mark_cut(catalog, kp_table_get(&catalog->cut_by_guid, asset->guid), used, explained,
                     &collections);
    }
    kp_table_free(&collections);
}

kp_plan_totals kp_total_plan(const kp_plan *plan)
{
    const kp_catalog *catalog = plan->catalog;
    kp_plan_totals totals = {.assets = plan->graph.reached.count,
                             .left_out_assets = catalog->assets.count - plan->graph.reached.count};
    bool *used = kp_alloc(catalog->assets.count, sizeof *used);
    kp_mark_used_sources(plan, used);
    for (uint32_t i = 0; i < catalog->assets.count; i++)
        *(used[i] ? &totals.bytes : &totals.left_out_bytes) +=
            kp_source_size(&catalog->assets.items[i]);
    free(used);
    return totals;
}
