#include "packager/audit/steps.h"
#include "packager/audit/trace.h"
#include "packager/formats/json.h"
#include "packager/plan/bars.h"

/* A renamed asset is in no pack under its first GUID. */
static uint32_t shipped_asset(const kp_plan *plan, uint64_t guid)
{
    uint32_t asset = kp_table_get(&plan->catalog->asset_by_guid, guid);
    bool ships = asset != KP_NONE && kp_ships(plan, asset) &&
                 plan->catalog->assets.items[asset].guid == guid;
    return ships ? asset : KP_NONE;
}

size_t kp_count_misfits(const kp_trace *trace, const kp_plan *plan)
{
    size_t count = 0;
    KP_EACH (asked, &trace->asked)
        count += shipped_asset(plan, asked->guid) == KP_NONE ? asked->hits > 0 : asked->hits == 0;
    return count;
}

const kp_sku *kp_guess_sku(const kp_trace *trace, const kp_replayer *replayer, kp_diag *diag)
{
    const kp_sku *guess = NULL;
    kp_buffer names = {0};
    size_t fits = 0;
    bool ok = true;
    KP_EACH (sku, &replayer->catalog->project->skus) {
        if (!sku->audit)
            continue;
        kp_replay replay;
        ok &= kp_replay_sku(&replay, replayer, sku, diag);
        if (ok && !kp_count_misfits(trace, &replay.plan)) {
            kp_append_format(&names, "%s%s", fits++ ? ", " : "", sku->name);
            guess = sku;
        }
        kp_free_replay(&replay);
    }
    if (!ok || fits != 1) {
        kp_fail(diag, KP_NOWHERE, "cannot tell which SKU the trace is of%s%s",
                !ok    ? ""
                : fits ? ": it fits "
                       : ": it fits none",
                ok ? kp_buffer_text(&names) : "");
        kp_cure(diag, "give --sku NAME, or start the trace with the line 'sku NAME'");
        guess = NULL;
    }
    kp_buffer_free(&names);
    return guess;
}

static bool copy_edges(void *context, uint32_t asset, kp_edges *edges)
{
    const kp_graph *graph = context;
    const kp_node *node = &graph->nodes[asset];
    for (size_t i = 0; i < node->edge_count; i++)
        KP_PUSH(edges, graph->edges.items[node->first_edge + i]);
    return true;
}

static uint64_t stored_size(const void *packing, uint32_t asset)
{
    return ((const kp_packing *)packing)->sizes[asset].stored;
}

static bool is_unshipped(const kp_plan *plan, uint64_t guid)
{
    uint32_t asset = kp_table_get(&plan->catalog->asset_by_guid, guid);
    return asset != KP_NONE && plan->bars[asset] == KP_UNBARRED &&
           shipped_asset(plan, guid) == KP_NONE;
}

kp_play kp_judge_play(const kp_trace *trace, const kp_replay *replay)
{
    const kp_plan *plan = &replay->plan;
    kp_play play = {trace, replay};
    kp_graph loaded;
    kp_init_graph(&loaded, plan->graph.node_count);
    for (uint32_t i = 0; i < trace->asked.count; i++) {
        const kp_asked *asked = &trace->asked.items[i];
        uint32_t asset = shipped_asset(plan, asked->guid);
        if (asked->hits && asset != KP_NONE)
            kp_add_root(&loaded, asset, 0);
        if (asked->misses && is_unshipped(plan, asked->guid))
            KP_PUSH(&play.lists[KP_PLAY_UNSHIPPED], i);
        if (asked->misses)
            KP_PUSH(&play.lists[KP_PLAY_ABSENT], i);
        if (asked->probe_misses)
            KP_PUSH(&play.lists[KP_PLAY_PROBED], i);
    }
    kp_graph shipped = plan->graph;
    kp_walk(&loaded, copy_edges, &shipped);
    KP_EACH (asset, &plan->graph.reached) {
        if (!kp_is_reached(&loaded, *asset))
            KP_PUSH(&play.lists[KP_PLAY_NEVER_LOADED], *asset);
        else if (loaded.nodes[*asset].depth)
            KP_PUSH(&play.lists[KP_PLAY_ONLY_NEEDED], *asset);
    }
    kp_free_graph(&loaded);
    kp_sort_by_size(&play.lists[KP_PLAY_NEVER_LOADED], stored_size, &replay->packing);
    kp_sort_by_size(&play.lists[KP_PLAY_ONLY_NEEDED], stored_size, &replay->packing);
    return play;
}

void kp_free_play(kp_play *play)
{
    for (size_t kind = 0; kind < KP_PLAY_KINDS; kind++)
        free(play->lists[kind].items);
}

static const char *explain_miss(const kp_plan *plan, uint64_t guid, kp_arena *arena, kp_diag *diag)
{
    uint32_t asset = kp_table_get(&plan->catalog->asset_by_guid, guid);
    if (asset == KP_NONE)
        return "no such asset";
    if (plan->bars[asset])
        return kp_describe_bar(plan, asset, arena, diag);
    if (kp_ships(plan, asset) && shipped_asset(plan, guid) == KP_NONE)
        return kp_arena_format(arena, "it ships as '%s'",
                               plan->catalog->assets.items[asset].new_name);
    return kp_ships(plan, asset) ? "it ships now" : "nothing that ships needs it";
}

json_t *kp_play_json(const kp_play *play, kp_play_kind kind, size_t index, kp_diag *diag)
{
    const kp_catalog *catalog = play->replay->plan.catalog;
    uint32_t item = play->lists[kind].items[index];
    if (kind == KP_PLAY_NEVER_LOADED || kind == KP_PLAY_ONLY_NEEDED)
        return json_pack("{so sI}", "name", kp_json_text(catalog->assets.items[item].name),
                         "stored", (json_int_t)stored_size(&play->replay->packing, item));
    const kp_asked *asked = &play->trace->asked.items[item];
    uint32_t asset = kp_table_get(&catalog->asset_by_guid, asked->guid);
    kp_arena arena = {0};
    json_t *json = json_pack(
        "{so so sI so}", "name",
        kp_json_text(asset == KP_NONE ? asked->name : catalog->assets.items[asset].name), "guid",
        kp_json_guid(asked->guid), "count",
        (json_int_t)(kind == KP_PLAY_PROBED ? asked->probe_misses : asked->misses), "reason",
        kp_json_text(explain_miss(&play->replay->plan, asked->guid, &arena, diag)));
    kp_arena_free(&arena);
    return json;
}
