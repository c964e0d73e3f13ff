#include "packager/ship/parts.h"

#include "packager/catalog/select.h"

#include <string.h>

/* What selects a sheet selects its pieces. */
static void mark_selected(const kp_catalog *catalog, const kp_part *part, bool *selected,
                          kp_diag *diag)
{
    kp_indices picked = {0};
    kp_select(catalog, &part->selection, &picked, diag);
    memset(selected, 0, catalog->assets.count);
    KP_EACH (asset, &picked)
        selected[*asset] = true;
    for (size_t asset = 0; asset < catalog->assets.count; asset++) {
        const kp_piece *piece = catalog->assets.items[asset].piece;
        selected[asset] |= piece && selected[piece->sheet];
    }
    free(picked.items);
}

static void add_holes(kp_inventory *inventory, const kp_plan *plan)
{
    const kp_catalog *catalog = plan->catalog;
    kp_guids holes = {0};
    KP_EACH (hole, &inventory->contents.holes)
        KP_PUSH(&holes, *hole);
    KP_EACH (root, &plan->roots)
        if (root->live && root->live->id.kind == KP_ID_STRONG && inventory->stock[root->asset].part)
            KP_PUSH(&holes, catalog->assets.items[root->asset].guid);
    KP_EACH (entry, &inventory->contents.entries) {
        kp_guids needs = kp_footer_needs(entry->footer);
        KP_EACH (guid, &needs) {
            const char *part = inventory->stock[kp_table_get(&catalog->asset_by_guid, *guid)].part;
            if (part && part != kp_stock_of(inventory, entry)->part)
                KP_PUSH(&holes, *guid);
        }
    }
    KP_SORT_UNIQUE(&holes, kp_compare_guids);
    KP_SETTLE(&inventory->arena, &holes);
    inventory->contents.holes = holes;
}

bool kp_assign_parts(kp_inventory *inventory, const kp_plan *plan, kp_diag *diag)
{
    if (!plan->sku->split.parts.count)
        return true;
    size_t errors = diag->errors, count = plan->catalog->assets.count;
    bool *selected = kp_alloc(count, sizeof *selected), *taken = kp_alloc(count, sizeof *taken);
    KP_EACH (part, &plan->sku->split.parts) {
        mark_selected(plan->catalog, part, selected, diag);
        KP_EACH (entry, &inventory->contents.entries) {
            if (!selected[entry->asset])
                continue;
            inventory->stock[entry->asset].part = taken[entry->asset] ? NULL : part->name;
            taken[entry->asset] = true;
        }
    }
    free(selected);
    free(taken);
    add_holes(inventory, plan);
    return diag->errors == errors;
}
