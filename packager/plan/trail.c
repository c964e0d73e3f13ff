#include "packager/plan/trail.h"

#include "mapparse/chain.h"

static kp_code_chain trace(kp_plan *plan, const kp_live_id *live)
{
    if (live->module >= plan->modules.count)
        return (kp_code_chain){.advice = "pack with --exe to see which code uses the ID"};
    if (!plan->code)
        plan->code = kp_arena_alloc(&plan->arena, plan->modules.count, sizeof(kp_code_graph *));
    if (!plan->code[live->module])
        plan->code[live->module] = kp_open_code_graph(plan->modules.items[live->module]);
    return kp_trace_id(plan->code[live->module], live->id, &plan->arena);
}

void kp_trail_of_root(kp_plan *plan, const kp_root *root, kp_trail *trail)
{
    if (!root->live) {
        kp_step keep = {KP_STEP_KEEP, "", plan->sku->place};
        if (root->keep)
            keep = (kp_step){KP_STEP_KEEP, root->keep->text, root->keep->place};
        KP_PUSH(&trail->steps, keep);
        return;
    }
    kp_code_chain chain = trace(plan, root->live);
    kp_step id = {KP_STEP_ID, kp_symbol_of(plan->symbols, root->live->id, &plan->arena)};
    KP_EACH (step, &chain.steps) {
        if (step->name)
            KP_PUSH(&trail->steps, (kp_step){KP_STEP_CODE, step->name, step->place});
        else
            id.place = step->place;
    }
    KP_PUSH(&trail->steps, id);
    trail->advice = chain.advice;
}

void kp_trail_to_asset(kp_plan *plan, uint32_t asset, size_t most, kp_trail *trail)
{
    const kp_node *nodes = plan->graph.nodes;
    kp_trail_of_root(plan, &plan->roots.items[nodes[nodes[asset].root].label], trail);
    kp_indices chain = {0};
    kp_chain_to(&plan->graph, asset, most, &chain);
    uint32_t skipped = nodes[chain.items[0]].depth;
    if (skipped)
        KP_PUSH(&trail->steps,
                (kp_step){KP_STEP_SKIP, kp_arena_format(&plan->arena, "... %u more ...", skipped)});
    KP_EACH (link, &chain) {
        kp_place place = nodes[*link].depth ? plan->places.items[nodes[*link].label] : KP_NOWHERE;
        KP_PUSH(&trail->steps,
                (kp_step){KP_STEP_ASSET, plan->catalog->assets.items[*link].name, place});
    }
    free(chain.items);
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
    else
        kp_append_string(line, step->name);
    kp_append_place(line, step->place);
}

kp_strings kp_word_trail(kp_plan *plan, const kp_trail *trail)
{
    kp_strings lines = {0};
    kp_buffer line = {0};
    KP_EACH (step, &trail->steps) {
        bool is_first = step == trail->steps.items;
        kp_append_string(&line, is_first ? "" : line.size ? " > " : "> ");
        append_step(&line, step);
        if (step->kind == KP_STEP_ID && is_first)
            kp_append_string(&line, ", live in the code");
        if (step->kind != KP_STEP_CODE) {
            KP_PUSH(&lines, kp_arena_slice(&plan->arena, line.data, line.size));
            kp_truncate(&line, 0);
        }
    }
    kp_buffer_free(&line);
    KP_SETTLE(&plan->arena, &lines);
    return lines;
}
