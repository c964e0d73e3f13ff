#include "packager/project/scripts.h"

#include "packager/project/copy.h"
#include "packager/project/interpreters.h"

/* One run of a scanner, which fills `references`, or of a tag function, which fills `tags`. */
typedef struct script_call {
    size_t index;
    const kp_script_input *input;
    kp_arena *arena;
    kp_references *references;
    kp_tag_list *tags;
} script_call;

static void call_script(kp_lua *lua, void *context)
{
    const script_call *call = context;
    lua->files = call->input->files;
    kp_push_entry(lua, call->references ? "scan" : "tag");
    lua_pushinteger(lua->state,
                    call->index == KP_STOCK_SCANNERS ? 0 : (lua_Integer)call->index + 1);
    kp_push_input(lua->state, call->input);
    kp_call_entry(lua, 2);
    kp_check_upvalues(lua);
    if (!lua_istable(lua->state, -1))
        return;
    if (call->references)
        kp_copy_references(lua, call->arena, call->references);
    else
        kp_copy_tags(lua, call->arena, call->tags);
}

static kp_script_outcome run(const kp_project *project, kp_script_runner runner, kp_script script,
                             script_call *call, kp_diag *diag)
{
    if (!kp_check_not_cancelled(runner.progress, diag))
        return KP_SCRIPT_STOPPED;
    script.progress = runner.progress;
    return kp_with_worker(project->interpreters, runner.worker, &script, call_script, call, diag);
}

kp_script_outcome kp_run_scanner(const kp_project *project, kp_script_runner runner, size_t scanner,
                                 const kp_script_input *input, kp_arena *arena, kp_references *out,
                                 kp_diag *diag)
{
    kp_script script = {"the stock scanner", KP_IN(input->path)};
    if (scanner != KP_STOCK_SCANNERS)
        script = (kp_script){"the scanner", project->scanners.items[scanner].place, input->path};
    script_call call = {scanner, input, arena, .references = out};
    size_t before = out->count;
    kp_script_outcome outcome = run(project, runner, script, &call, diag);
    out->count = outcome == KP_SCRIPT_DONE ? out->count : before;
    return outcome;
}

kp_script_outcome kp_run_tag_function(const kp_project *project, kp_script_runner runner,
                                      size_t rule, const kp_script_input *input, kp_arena *arena,
                                      kp_tag_list *out, kp_diag *diag)
{
    kp_script script = {"the tag function", project->rules.items[rule].place, input->path};
    script_call call = {rule, input, arena, .tags = out};
    size_t before = out->count;
    kp_script_outcome outcome = run(project, runner, script, &call, diag);
    out->count = outcome == KP_SCRIPT_DONE ? out->count : before;
    return outcome;
}

void kp_reset_script_state(const kp_project *project)
{
    kp_reset_worker(project->interpreters, KP_IN_ORDER);
}
