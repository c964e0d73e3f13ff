#include "packager/project/project.h"

#include "base/files.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/project/copy.h"

static const kp_script whole_project = {"the project's Lua", {.file = KP_PROJECT_FILE}, NULL};

static void load(kp_lua *lua, void *context)
{
    const kp_strings *vars = context;
    kp_push_entry(lua, "load");
    lua_pushstring(lua->state, KP_PROJECT_FILE);
    lua_newtable(lua->state);
    for (size_t i = 0; i < vars->count; i++) {
        lua_pushstring(lua->state, vars->items[i]);
        lua_rawseti(lua->state, -2, (lua_Integer)i + 1);
    }
    lua_call(lua->state, 2, 1);
    if (lua_istable(lua->state, -1))
        kp_copy_project(lua, &lua->project->arena, lua->project);
}

bool kp_check_project_folder(const char *root, kp_diag *diag)
{
    kp_arena scratch = {0};
    bool exists = kp_look(kp_path_join(&scratch, root, KP_PROJECT_FILE), NULL) != KP_ABSENT;
    kp_arena_free(&scratch);
    if (exists)
        return true;
    kp_fail(diag, KP_NOWHERE, "there is no " KP_PROJECT_FILE " in this folder");
    return kp_cure(diag, "name the project's folder with -C, or start one with 'keapack init'");
}

kp_project *kp_load_project(kp_location location, const kp_strings *vars, kp_diag *diag)
{
    if (!kp_check_project_folder(location.root, diag))
        return NULL;
    kp_strings given = vars ? *vars : (kp_strings){0};
    kp_project *project = kp_alloc(1, sizeof *project);
    project->location = (kp_location){kp_arena_string(&project->arena, location.root),
                                      kp_arena_string(&project->arena, location.state)};
    project->lua = kp_open_lua(project, diag);
    if (project->lua && kp_with_lua(project->lua, whole_project, load, &given, diag)) {
        project->lua_digest = project->digest;
        return project;
    }
    kp_free_project(project);
    return NULL;
}

void kp_free_project(kp_project *project)
{
    if (!project)
        return;
    kp_close_lua(project->lua);
    free(project->lua_files.items);
    kp_arena_free(&project->arena);
    free(project);
}

const kp_sku *kp_find_sku(const kp_project *project, const char *name, kp_diag *diag)
{
    KP_EACH (sku, &project->skus)
        if (kp_equal(sku->name, name))
            return sku;

    kp_spelling near = {.word = name};
    kp_buffer names = {0};
    KP_EACH (sku, &project->skus) {
        kp_consider(&near, sku->name);
        kp_append_format(&names, "%s%s", names.size ? ", " : "", sku->name);
    }
    kp_fail(diag, KP_IN(KP_PROJECT_FILE), "there is no SKU '%s'", name);
    if (near.best)
        kp_cure(diag, "did you mean '%s'?", near.best);
    else if (names.size)
        kp_cure(diag, "the SKUs are: %s", kp_buffer_text(&names));
    else
        kp_cure(diag, "declare it: sku \"%s\" {}", name);
    kp_buffer_free(&names);
    return NULL;
}

/* One run of a scanner, which fills `references`, or of a tag function, which fills `tags`. */
typedef struct script_call {
    size_t index;
    const kp_script_input *input;
    kp_arena *arena;
    kp_references *references;
    kp_tag_list *tags;
} script_call;

static void run_script(kp_lua *lua, void *context)
{
    const script_call *call = context;
    lua->files = call->input->files;
    kp_push_entry(lua, call->references ? "scan" : "tag");
    lua_pushinteger(lua->state,
                    call->index == KP_STOCK_SCANNERS ? 0 : (lua_Integer)call->index + 1);
    kp_push_input(lua->state, call->input);
    lua_call(lua->state, 2, 1);
    if (!lua_istable(lua->state, -1))
        return;
    if (call->references)
        kp_copy_references(lua, call->arena, call->references);
    else
        kp_copy_tags(lua, call->arena, call->tags);
}

bool kp_run_scanner(kp_project *project, size_t scanner, const kp_script_input *input,
                    kp_arena *arena, kp_references *out, kp_diag *diag)
{
    script_call call = {scanner, input, arena, .references = out};
    kp_script script = {"the stock scanner", KP_IN(input->path), NULL};
    if (scanner != KP_STOCK_SCANNERS)
        script = (kp_script){"the scanner", project->scanners.items[scanner].place, input->path};
    return kp_with_lua(project->lua, script, run_script, &call, diag);
}

bool kp_run_tag_function(kp_project *project, size_t rule, const kp_script_input *input,
                         kp_arena *arena, kp_tag_list *out, kp_diag *diag)
{
    script_call call = {rule, input, arena, .tags = out};
    kp_script script = {"the tag function", project->rules.items[rule].place, input->path};
    return kp_with_lua(project->lua, script, run_script, &call, diag);
}

static void ask_about_state(kp_lua *lua, void *answer)
{
    kp_push_entry(lua, "keeps_state");
    lua_call(lua->state, 0, 1);
    *(bool *)answer = lua_toboolean(lua->state, -1);
}

bool kp_scripts_keep_state(kp_project *project, kp_diag *diag)
{
    bool keeps_state = true;
    kp_with_lua(project->lua, whole_project, ask_about_state, &keeps_state, diag);
    return keeps_state;
}
