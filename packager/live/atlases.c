#include "packager/live/atlases.h"

#include "packager/ship/pages.h"

void kp_map_atlas_assets(kp_atlas_map *map, const kp_plan *plan)
{
    kp_diag ignored = {0};
    for (uint32_t i = 0; plan->project->atlases.count && i < plan->catalog->assets.count; i++) {
        uint32_t atlas = kp_atlas_of(plan, i, &ignored);
        if (atlas == KP_NONE)
            continue;
        kp_add_link(&map->assets, atlas, i);
        kp_table_add(&map->atlas_by_guid, plan->catalog->assets.items[i].guid, atlas);
    }
    kp_diag_free(&ignored);
}

void kp_map_atlas_pages(kp_atlas_map *map, const kp_shipment *shipment)
{
    KP_EACH (entry, &shipment->inventory.contents.entries) {
        if (!entry->is_in_atlas)
            continue;
        const kp_stock *stock = kp_stock_of(&shipment->inventory, entry);
        uint64_t page = kea_load64(stock->prepared.place + KEA_PLACE_PAGE);
        if (kp_atlas_number(map, page) != KP_NONE)
            continue;
        kp_table_add(&map->atlas_by_guid, page, kp_atlas_number(map, entry->guid));
        KP_PUSH(&map->pages, page);
    }
}

void kp_free_atlas_map(kp_atlas_map *map)
{
    kp_free_links(&map->assets);
    free(map->pages.items);
    kp_table_free(&map->atlas_by_guid);
    *map = (kp_atlas_map){0};
}

/* The entries are numbered afresh, so that the stock is as short as they are. */
static void take_stock(kp_shipment *shipment, const kp_plan *plan, const kp_pack_contents *contents)
{
    kp_inventory *inventory = &shipment->inventory;
    size_t count = contents->entries.count;
    inventory->contents = *contents;
    inventory->stock = kp_arena_alloc(&inventory->arena, count, sizeof *inventory->stock);
    shipment->packing.sizes = kp_alloc(count, sizeof *shipment->packing.sizes);
    for (uint32_t i = 0; i < count; i++) {
        kp_pack_entry *entry = &contents->entries.items[i];
        entry->asset = i;
        inventory->stock[i].prepared = kp_prepared_of(kp_cache_of(plan->catalog->runner), entry);
    }
}

bool kp_stock_some(kp_shipment *shipment, const kp_plan *plan, const kp_atlas_map *map,
                   kp_pack_contents contents, kp_diag *diag)
{
    KP_EACH (entry, &contents.entries) {
        uint32_t atlas = kp_atlas_number(map, entry->guid);
        if (atlas != KP_NONE && kp_type_of(entry->type)->is_image)
            KP_PUSH(&shipment->images,
                    (kp_atlas_image){entry->asset, &plan->project->atlases.items[atlas]});
    }
    if (shipment->images.count && !kp_measure_images(&shipment->images, plan, diag))
        return false;
    kp_mark_atlas_images(&contents, &shipment->images);
    if (!kp_prepare_payloads(&contents, plan->catalog, plan->sku->compression, plan->sku->level,
                             diag))
        return false;
    take_stock(shipment, plan, &contents);
    return kp_add_pages(&shipment->inventory, contents.entries.count, &shipment->packing,
                        &shipment->images, plan, NULL, diag);
}
