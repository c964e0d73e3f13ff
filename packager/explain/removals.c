#include "packager/explain/removals.h"

static kp_indices places_between(const kp_plan *plan, uint32_t from, uint32_t to, kp_arena *arena)
{
    kp_indices places = {0};
    const kp_node *node = &plan->graph.nodes[from];
    for (size_t i = node->first_edge; i < node->first_edge + node->edge_count; i++)
        if (plan->graph.edges.items[i].to == to)
            KP_PUSH(&places, plan->graph.edges.items[i].label);
    KP_SETTLE(arena, &places);
    return places;
}

kp_removals kp_find_removals(const kp_plan *plan, const kp_retained *retained, uint32_t asset,
                             kp_arena *arena)
{
    kp_removals removals = {0};
    if (retained->assets[asset].holder != KP_NONE) {
        const kp_holder *holder = &retained->holders.items[retained->assets[asset].holder];
        KP_PUSH(&removals, (kp_removal){holder, KP_NONE, KP_NONE, .frees = holder->retained});
    }
    kp_indices line = {0};
    for (; retained->assets[asset].dominator != KP_NONE; asset = retained->assets[asset].dominator)
        KP_PUSH(&line, asset);
    while (line.count) {
        uint32_t to = line.items[--line.count];
        const kp_retained_asset *held = &retained->assets[to];
        const kp_piece *piece = plan->catalog->assets.items[to].piece;
        /* A sheet cannot be made to do without one of its pieces. */
        if (held->hangs && !(piece && piece->sheet == held->dominator))
            KP_PUSH(&removals,
                    (kp_removal){NULL, held->dominator, to,
                                 places_between(plan, held->dominator, to, arena), held->retained});
    }
    free(line.items);
    return removals;
}
