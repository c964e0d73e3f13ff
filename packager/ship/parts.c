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

typedef struct spread {
    kp_stock *stock;
    const bool *is_selected;
    bool *is_reached;
    kp_indices pending;
} spread;

/* An asset that is reached from two places goes to the main pack, so it moves at most twice. */
static void reach(spread *s, uint32_t asset, const char *part)
{
    const char **own = &s->stock[asset].part;
    if (s->is_selected[asset] || (s->is_reached[asset] && (!*own || *own == part)))
        return;
    *own = s->is_reached[asset] ? NULL : part;
    s->is_reached[asset] = true;
    KP_PUSH(&s->pending, asset);
}

/* Gives each part what only it reaches. */
static void spread_parts(kp_inventory *inventory, const kp_plan *plan, const bool *is_selected)
{
    const kp_graph *graph = &plan->graph;
    spread s = {inventory->stock, is_selected, kp_alloc(graph->node_count, sizeof(bool))};
    KP_EACH (asset, &graph->reached)
        if (is_selected[*asset])
            KP_PUSH(&s.pending, *asset);
    KP_EACH (root, &plan->roots)
        reach(&s, root->asset, NULL);
    while (s.pending.count) {
        uint32_t from = s.pending.items[--s.pending.count];
        const kp_node *node = &graph->nodes[from];
        for (uint32_t i = 0; i < node->edge_count; i++)
            reach(&s, graph->edges.items[node->first_edge + i].to, s.stock[from].part);
    }
    free(s.is_reached);
    free(s.pending.items);
}

/* Whether code names it, or an add-on's file will. */
static bool is_named(const kp_plan *plan, const kp_root *root)
{
    return root->supported || !plan->sku->patch ||
           (root->live && root->live->id.kind == KP_ID_STRONG);
}

static void add_holes(kp_inventory *inventory, const kp_plan *plan)
{
    const kp_catalog *catalog = plan->catalog;
    kp_guids holes = {0};
    KP_EACH (hole, &inventory->contents.holes)
        KP_PUSH(&holes, *hole);
    KP_EACH (root, &plan->roots)
        if (is_named(plan, root) && inventory->stock[root->asset].part)
            KP_PUSH(&holes, catalog->assets.items[root->asset].guid);
    KP_EACH (entry, &inventory->contents.entries) {
        kp_guids needs = kp_footer_needs(entry->footer);
        KP_EACH (guid, &needs) {
            uint32_t asset = kp_table_get(&catalog->asset_by_guid, *guid);
            const char *part = asset == KP_NONE ? NULL : inventory->stock[asset].part;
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
    if (plan->sku->split_reach)
        spread_parts(inventory, plan, taken);
    free(selected);
    free(taken);
    add_holes(inventory, plan);
    return diag->errors == errors;
}
