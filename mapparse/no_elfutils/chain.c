/* What is linked in place of mapparse/elfutils, where those libraries cannot be had. */
#include "mapparse/chain.h"

#include "mapparse/linker_trace.h"

struct kp_code_graph {
    kp_arena arena;
    const char *module;
};

kp_code_graph *kp_open_code_graph(const char *executable)
{
    kp_code_graph *graph = kp_alloc(1, sizeof *graph);
    graph->module = kp_arena_string(&graph->arena, executable);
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
    return (kp_code_chain){
        .advice = kp_arena_format(
            arena, "the ID is in %s; this build of keapack shows no chain through code; %s",
            graph->module, kp_advise_linker_trace(graph->module))};
}
