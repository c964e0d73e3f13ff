/* All that `why` knows of a SKU. page/reasons.js puts together each asset's answer from it. */
#include "packager/explain/referrers.h"
#include "packager/explain/retained.h"
#include "packager/plan/bars.h"
#include "packager/plan/sources.h"
#include "packager/report/sections.h"

typedef enum column { PARENT, PLACE, DOMINATOR, HOLDER, HANGS, FREES, COLUMNS } column;

static void write_columns(kp_data *data, const kp_plan *plan, const kp_retained *retained)
{
    static const char *const keys[COLUMNS] = {"parent", "place", "dominator",
                                              "holder", "hangs", "frees"};
    for (column which = PARENT; which < COLUMNS; which++) {
        kp_data_open(data, keys[which], '[');
        for (uint32_t asset = 0; asset < plan->catalog->assets.count; asset++) {
            if (!kp_ships(plan, asset))
                continue;
            const kp_node *node = &plan->graph.nodes[asset];
            const kp_retained_asset *held = &retained->assets[asset];
            const uint32_t numbers[COLUMNS] = {[PARENT] = node->parent,
                                               [DOMINATOR] = held->dominator,
                                               [HOLDER] = held->holder,
                                               [HANGS] = held->hangs,
                                               [FREES] = held->retained.assets};
            if (which == PLACE)
                kp_data_place(data, node->depth ? plan->places.items[node->label] : KP_NOWHERE);
            else
                kp_data_index(data, numbers[which]);
        }
        kp_data_close(data, ']');
    }
}

static void write_indices(kp_data *data, const char *key, const kp_indices *indices)
{
    kp_data_open(data, key, '[');
    KP_EACH (index, indices)
        kp_data_index(data, *index);
    kp_data_close(data, ']');
}

static void write_holders(kp_data *data, const kp_plan *plan, const kp_retained *retained)
{
    kp_tracer tracer = {plan};
    kp_data_open(data, "holders", '[');
    KP_EACH (holder, &retained->holders) {
        kp_root root = {KP_NONE, holder->live, holder->keep, holder->supported};
        kp_data_open(data, NULL, '{');
        const char *advice = kp_describe_root(data, "steps", &tracer, &root);
        kp_data_key(data, "advice");
        kp_data_word(data, advice);
        write_indices(data, "roots", &holder->roots);
        kp_data_open(data, "frees", '[');
        kp_data_number(data, holder->retained.bytes);
        kp_data_number(data, holder->retained.assets);
        kp_data_close(data, ']');
        kp_data_close(data, '}');
    }
    kp_data_close(data, ']');
    kp_free_tracer(&tracer);
}

/* In the order in which kp_all_chains tries them, so that the page picks the same chains. */
static void write_edges(kp_data *data, const kp_plan *plan)
{
    const kp_graph *graph = &plan->graph;
    kp_data_open(data, "edges", '[');
    for (size_t turn = graph->reached.count; turn-- > 0;) {
        uint32_t from = graph->reached.items[turn];
        const kp_node *node = &graph->nodes[from];
        for (size_t i = node->first_edge; i < node->first_edge + node->edge_count; i++) {
            kp_data_open(data, NULL, '[');
            kp_data_index(data, from);
            kp_data_index(data, graph->edges.items[i].to);
            kp_data_place(data, plan->places.items[graph->edges.items[i].label]);
            kp_data_close(data, ']');
        }
    }
    kp_data_close(data, ']');
}

static void write_referrers(kp_data *data, const kp_plan *plan)
{
    static const char *const kinds[] = {
        [KP_REFERRER_HOLE] = "hole", [KP_REFERRER_WEAK] = "weak", [KP_REFERRER_DEAD] = "dead"};
    kp_arena arena = {0};
    kp_referrers referrers = kp_find_all_referrers(plan, &arena);
    kp_data_open(data, "referrers", '[');
    KP_EACH (referrer, &referrers.references) {
        kp_data_open(data, NULL, '[');
        kp_data_index(data, referrer->asset);
        kp_data_word(data, kinds[referrer->kind]);
        kp_data_word(data, referrer->from);
        kp_data_place(data, referrer->place);
        kp_data_number(data, referrer->is_weak);
        kp_data_close(data, ']');
    }
    kp_data_close(data, ']');
    write_indices(data, "unscanned", &referrers.unscanned);
    kp_free_referrers(&referrers);
    kp_arena_free(&arena);
}

static void write_read(kp_data *data, const kp_plan *plan)
{
    bool *used = kp_alloc(plan->catalog->assets.count, sizeof *used);
    kp_mark_used_sources(plan, used);
    kp_data_open(data, "read", '[');
    for (uint32_t asset = 0; asset < plan->catalog->assets.count; asset++)
        if (used[asset] && !kp_ships(plan, asset))
            kp_data_index(data, asset);
    kp_data_close(data, ']');
    free(used);
}

static void write_bars(kp_data *data, const kp_plan *plan, kp_diag *diag)
{
    kp_arena arena = {0};
    kp_data_open(data, "bars", '[');
    for (uint32_t asset = 0; asset < plan->catalog->assets.count; asset++) {
        if (!plan->bars[asset])
            continue;
        kp_data_open(data, NULL, '[');
        kp_data_index(data, asset);
        kp_data_word(data, kp_describe_bar(plan, asset, &arena, diag));
        kp_data_close(data, ']');
    }
    kp_arena_free(&arena);
    kp_data_close(data, ']');
}

static void write_ingredients(kp_data *data, const kp_plan *plan)
{
    kp_data_open(data, "ingredients", '[');
    KP_EACH (opening, &plan->opened) {
        if (!opening->is_ingredient)
            continue;
        kp_data_open(data, NULL, '[');
        kp_data_index(data, opening->reader);
        kp_data_index(data, opening->asset);
        kp_data_close(data, ']');
    }
    kp_data_close(data, ']');
}

void kp_describe_reasons(kp_data *data, const kp_replay *replay, kp_diag *diag)
{
    const kp_plan *plan = &replay->plan;
    kp_retained retained = kp_find_retained(plan, &replay->packing);
    kp_data_open(data, NULL, '{');
    write_columns(data, plan, &retained);
    write_holders(data, plan, &retained);
    write_edges(data, plan);
    write_referrers(data, plan);
    write_read(data, plan);
    write_bars(data, plan, diag);
    write_ingredients(data, plan);
    kp_data_close(data, '}');
    kp_free_retained(&retained);
}
