#include "packager/explain/all_chains.h"

typedef struct reversal {
    size_t *first; /* by asset, into `edges`; has one more for the end */
    kp_edge *edges;
} reversal;

static reversal reverse(const kp_graph *graph)
{
    reversal r = {kp_alloc(graph->node_count + 1, sizeof *r.first),
                  kp_alloc(graph->edges.count, sizeof *r.edges)};
    KP_EACH (edge, &graph->edges)
        r.first[edge->to]++;
    for (size_t i = 0; i < graph->node_count; i++)
        r.first[i + 1] += r.first[i];
    KP_EACH (from, &graph->reached) {
        const kp_node *node = &graph->nodes[*from];
        for (size_t i = node->edge_count; i-- > 0;) {
            kp_edge edge = graph->edges.items[node->first_edge + i];
            r.edges[--r.first[edge.to]] = (kp_edge){*from, edge.label};
        }
    }
    return r;
}

static bool expand_backwards(void *context, uint32_t node, kp_edges *edges)
{
    const reversal *r = context;
    for (size_t i = r->first[node]; i < r->first[node + 1]; i++)
        KP_PUSH(edges, r->edges[i]);
    return true;
}

/* In `back`, a node's parent is the next asset on the way. */
static kp_chain follow(kp_tracer *tracer, const kp_graph *back, kp_root root)
{
    const kp_plan *plan = tracer->plan;
    kp_chain chain = {0};
    kp_chain_of_root(tracer, &root, &chain);
    kp_place place = KP_NOWHERE;
    for (uint32_t at = root.asset; at != KP_NONE; at = back->nodes[at].parent) {
        KP_PUSH(&chain.steps,
                (kp_step){KP_STEP_ASSET, plan->catalog->assets.items[at].name, place});
        if (back->nodes[at].depth)
            place = plan->places.items[back->nodes[at].label];
    }
    KP_SETTLE(&tracer->arena, &chain.steps);
    return chain;
}

typedef struct start {
    uint32_t depth, holder, asset;
} start;

static int nearest_first(const void *a, const void *b)
{
    const start *x = a, *y = b;
    return x->depth != y->depth ? KP_ORDER(x->depth, y->depth) : KP_ORDER(x->holder, y->holder);
}

kp_chains kp_all_chains(kp_tracer *tracer, const kp_retained *retained, uint32_t asset)
{
    const kp_plan *plan = tracer->plan;
    reversal reversed = reverse(&plan->graph);
    kp_graph back;
    kp_init_graph(&back, plan->graph.node_count);
    kp_add_root(&back, asset, 0);
    kp_walk(&back, expand_backwards, &reversed);

    KP_ARRAY(start) starts = {0};
    for (uint32_t i = 0; i < retained->holders.count; i++) {
        start best = {KP_NONE};
        KP_EACH (root, &retained->holders.items[i].roots)
            if (kp_is_reached(&back, *root) && back.nodes[*root].depth < best.depth)
                best = (start){back.nodes[*root].depth, i, *root};
        if (best.depth != KP_NONE)
            KP_PUSH(&starts, best);
    }
    KP_SORT(&starts, nearest_first);
    kp_chains chains = {0};
    KP_EACH (from, &starts) {
        const kp_holder *holder = &retained->holders.items[from->holder];
        KP_PUSH(&chains,
                follow(tracer, &back,
                       (kp_root){from->asset, holder->live, holder->keep, holder->supported}));
    }
    KP_SETTLE(&tracer->arena, &chains);
    free(starts.items);
    kp_free_graph(&back);
    free(reversed.first);
    free(reversed.edges);
    return chains;
}
