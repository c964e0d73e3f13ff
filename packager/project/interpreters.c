#include "packager/project/interpreters.h"

#include "base/path.h"
#include "base/threads.h"
#include "packager/project/copy.h"

struct kp_interpreters {
    kp_project *project;
    const char *main_file;
    kp_strings vars;
    kp_lua_limits limits;
    kp_lua_sources sources;
    kp_mutex *mutex;            /* guards all below */
    bool must_not_share;        /* a script has written to a shared document */
    kp_lua *unclaimed;          /* the first interpreter, until a worker needs one */
    KP_ARRAY(kp_lua *) workers; /* KP_IN_ORDER, then by number; NULL where there is none */
};

static void load(kp_lua *lua, void *context)
{
    const kp_interpreters *all = context;
    kp_push_entry(lua, "load");
    lua_pushstring(lua->state, KP_PROJECT_FILE);
    lua_newtable(lua->state);
    for (size_t i = 0; i < all->vars.count; i++) {
        lua_pushstring(lua->state, all->vars.items[i]);
        lua_rawseti(lua->state, -2, (lua_Integer)i + 1);
    }
    kp_call_entry(lua, 2);
    if (lua->filling && lua_istable(lua->state, -1))
        kp_copy_project(lua, &lua->filling->arena, lua->filling);
}

static kp_script_outcome run_main_file(kp_interpreters *all, kp_lua *lua, kp_progress progress,
                                       kp_diag *diag)
{
    kp_script script = {"the project's Lua", KP_IN(all->main_file), .progress = progress};
    kp_script_outcome outcome = kp_with_lua(lua, &script, load, all, diag);
    lua->filling = NULL;
    lua->is_loaded = true;
    return outcome;
}

static kp_lua *open_interpreter(kp_interpreters *all)
{
    return kp_open_lua(all->project->location.root, &all->sources, all->limits);
}

bool kp_run_project(kp_project *project, const kp_strings *vars, kp_diag *diag)
{
    kp_interpreters *all = project->interpreters = kp_alloc(1, sizeof *all);
    all->project = project;
    all->main_file = kp_path_join(&project->arena, project->location.root, KP_PROJECT_FILE);
    all->mutex = kp_new_mutex();
    for (size_t i = 0; vars && i < vars->count; i++)
        KP_PUSH(&all->vars, kp_arena_string(&project->arena, vars->items[i]));
    if (!kp_read_lua_limits(&all->limits, diag))
        return false;
    all->unclaimed = open_interpreter(all);
    all->unclaimed->filling = project;
    return run_main_file(all, all->unclaimed, (kp_progress){0}, diag) == KP_SCRIPT_DONE;
}

void kp_free_interpreters(kp_interpreters *all)
{
    if (!all)
        return;
    kp_close_lua(all->unclaimed);
    KP_EACH (lua, &all->workers)
        kp_close_lua(*lua);
    kp_free_mutex(all->mutex);
    free(all->workers.items);
    free(all->sources.items);
    free(all->vars.items);
    free(all);
}

/* The caller holds the mutex. */
static kp_lua **slot_of(kp_interpreters *all, unsigned worker)
{
    size_t index = worker == KP_IN_ORDER ? 0 : (size_t)worker + 1;
    while (all->workers.count <= index)
        KP_PUSH(&all->workers, NULL);
    return &all->workers.items[index];
}

static kp_lua *interpreter_of(kp_interpreters *all, unsigned worker)
{
    kp_enter(all->mutex);
    kp_lua **slot = slot_of(all, worker);
    if (!*slot) {
        *slot = all->unclaimed ? all->unclaimed : open_interpreter(all);
        all->unclaimed = NULL;
    }
    kp_lua *lua = *slot;
    lua->must_not_share = all->must_not_share;
    kp_leave(all->mutex);
    return lua;
}

void kp_reset_worker(kp_interpreters *all, unsigned worker)
{
    kp_enter(all->mutex);
    kp_lua **slot = slot_of(all, worker), *lua = *slot;
    *slot = NULL;
    kp_leave(all->mutex);
    kp_close_lua(lua);
}

/* The first run has given the warnings already. */
static kp_script_outcome run_again(kp_interpreters *all, kp_lua *lua, kp_progress progress,
                                   kp_diag *diag)
{
    kp_diag messages = {0};
    kp_script_outcome outcome = run_main_file(all, lua, progress, &messages);
    if (outcome != KP_SCRIPT_DONE)
        kp_diag_merge(diag, &messages);
    kp_diag_free(&messages);
    return outcome;
}

static void freeze(kp_lua *lua, void *unused)
{
    (void)unused;
    lua->is_frozen = true;
    kp_push_entry(lua, "freeze");
    kp_call_entry(lua, 0);
    kp_watch_calls(lua);
}

static kp_script_outcome make_ready(kp_interpreters *all, kp_lua *lua, unsigned worker,
                                    kp_progress progress, kp_diag *diag)
{
    kp_script_outcome outcome =
        lua->is_loaded ? KP_SCRIPT_DONE : run_again(all, lua, progress, diag);
    if (outcome != KP_SCRIPT_DONE || lua->is_frozen || worker == KP_IN_ORDER)
        return outcome;
    kp_script script = {"the project's Lua", KP_IN(all->main_file), NULL, progress, true};
    return kp_with_lua(lua, &script, freeze, NULL, diag);
}

static kp_script_outcome try_worker(kp_interpreters *all, unsigned worker, const kp_script *script,
                                    kp_lua_work *work, void *context, bool *may_retry,
                                    kp_diag *diag)
{
    kp_lua *lua = interpreter_of(all, worker);
    kp_script_outcome outcome = make_ready(all, lua, worker, script->progress, diag);
    if (outcome == KP_SCRIPT_DONE) {
        outcome = kp_with_lua(lua, script, work, context, diag);
        if (outcome == KP_SCRIPT_DONE || outcome == KP_SCRIPT_FAILED)
            return outcome;
    }
    *may_retry = outcome == KP_SCRIPT_KEEPS_STATE && lua->has_shared;
    kp_reset_worker(all, worker);
    return outcome;
}

/* A script may change a document that it has parsed. If that was a shared one, the call is made
 * again, and from then on each gets a copy. */
kp_script_outcome kp_with_worker(kp_interpreters *all, unsigned worker, const kp_script *script,
                                 kp_lua_work *work, void *context, kp_diag *diag)
{
    bool may_retry = false;
    kp_script_outcome outcome = try_worker(all, worker, script, work, context, &may_retry, diag);
    if (!may_retry)
        return outcome;
    kp_enter(all->mutex);
    all->must_not_share = true;
    kp_leave(all->mutex);
    return try_worker(all, worker, script, work, context, &may_retry, diag);
}
