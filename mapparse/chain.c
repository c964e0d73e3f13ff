#include "mapparse/chain.h"

struct kp_code_graph {
    kp_arena arena;
    const char *advice;
};

kp_code_graph *kp_open_code_graph(const char *executable)
{
    kp_code_graph *graph = kp_alloc(1, sizeof *graph);
    graph->advice = kp_arena_format(&graph->arena, "the ID is in %s", executable);
    return graph;
}

void kp_close_code_graph(kp_code_graph *graph)
{
    kp_arena_free(&graph->arena);
    free(graph);
}

kp_code_chain kp_trace_id(kp_code_graph *graph, kp_id id, kp_arena *arena)
{
    (void)id;
    return (kp_code_chain){.advice = kp_arena_string(arena, graph->advice)};
}
