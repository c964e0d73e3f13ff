#include "packager/explain/chain.h"

#include "mapparse/chain.h"

void kp_free_tracer(kp_tracer *tracer)
{
    for (size_t i = 0; tracer->code && i < tracer->plan->modules.count; i++)
        if (tracer->code[i])
            kp_close_code_graph(tracer->code[i]);
    kp_arena_free(&tracer->arena);
    *tracer = (kp_tracer){0};
}

static kp_code_chain trace(kp_tracer *tracer, const kp_live_id *live)
{
    const kp_plan *plan = tracer->plan;
    if (live->module >= plan->modules.count)
        return (kp_code_chain){.advice = "pack with --exe to see which code uses the ID"};
    if (!tracer->code)
        tracer->code = kp_arena_alloc(&tracer->arena, plan->modules.count, sizeof(kp_code_graph *));
    if (!tracer->code[live->module])
        tracer->code[live->module] = kp_open_code_graph(plan->modules.items[live->module]);
    return kp_trace_id(tracer->code[live->module], live->id, &tracer->arena);
}

void kp_chain_of_root(kp_tracer *tracer, const kp_root *root, kp_chain *chain)
{
    const kp_plan *plan = tracer->plan;
    if (root->supported) {
        KP_PUSH(&chain->steps,
                (kp_step){KP_STEP_SUPPORTS, root->supported->path, root->supported->place});
        return;
    }
    if (!root->live) {
        kp_step keep = {KP_STEP_KEEP, "", plan->sku->place};
        if (root->keep)
            keep = (kp_step){KP_STEP_KEEP, root->keep->text, root->keep->place};
        KP_PUSH(&chain->steps, keep);
        return;
    }
    kp_code_chain code = trace(tracer, root->live);
    kp_step id = {KP_STEP_ID, kp_symbol_of(plan->symbols, root->live->id, &tracer->arena)};
    KP_EACH (step, &code.steps) {
        if (step->name)
            KP_PUSH(&chain->steps, (kp_step){KP_STEP_CODE, step->name, step->place});
        else
            id.place = step->place;
    }
    KP_PUSH(&chain->steps, id);
    chain->advice = code.advice;
}

void kp_chain_to_asset(kp_tracer *tracer, uint32_t asset, size_t most, kp_chain *chain)
{
    const kp_plan *plan = tracer->plan;
    const kp_node *nodes = plan->graph.nodes;
    kp_chain_of_root(tracer, &plan->roots.items[nodes[nodes[asset].root].label], chain);
    kp_indices assets = {0};
    kp_chain_to(&plan->graph, asset, most, &assets);
    uint32_t skipped = nodes[assets.items[0]].depth;
    if (skipped)
        KP_PUSH(
            &chain->steps,
            (kp_step){KP_STEP_SKIP, kp_arena_format(&tracer->arena, "... %u more ...", skipped)});
    KP_EACH (link, &assets) {
        kp_place place = nodes[*link].depth ? plan->places.items[nodes[*link].label] : KP_NOWHERE;
        KP_PUSH(&chain->steps,
                (kp_step){KP_STEP_ASSET, plan->catalog->assets.items[*link].name, place});
    }
    free(assets.items);
}

void kp_append_place(kp_buffer *line, kp_place place)
{
    if (place.file && place.line)
        kp_append_format(line, " (%s:%u)", place.file, place.line);
    else if (place.file)
        kp_append_format(line, " (%s)", place.file);
}

static void append_step(kp_buffer *line, const kp_step *step)
{
    if (step->kind == KP_STEP_KEEP)
        kp_append_format(line, step->name[0] ? "keep '%s'" : "keep%s", step->name);
    else if (step->kind == KP_STEP_SUPPORTS)
        kp_append_format(line, "supports '%s'", step->name);
    else
        kp_append_string(line, step->name);
    kp_append_place(line, step->place);
}

kp_strings kp_format_chain(const kp_chain *chain, kp_arena *arena)
{
    kp_strings lines = {0};
    kp_buffer line = {0};
    KP_EACH (step, &chain->steps) {
        bool is_first = step == chain->steps.items;
        kp_append_string(&line, is_first ? "" : line.size ? " > " : "> ");
        append_step(&line, step);
        if (step->kind == KP_STEP_ID && is_first)
            kp_append_string(&line, ", live in the code");
        if (step->kind != KP_STEP_CODE) {
            KP_PUSH(&lines, kp_arena_slice(arena, line.data, line.size));
            kp_truncate(&line, 0);
        }
    }
    kp_buffer_free(&line);
    KP_SETTLE(arena, &lines);
    return lines;
}
