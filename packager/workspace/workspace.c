#include "packager/workspace/workspace.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/threads.h"
#include "packager/action/facts.h"
#include "packager/workspace/plans.h"

void kp_open_workspace(kp_workspace *workspace, const kp_workspace_options *options)
{
    *workspace = (kp_workspace){*options};
    kp_runner_options *running = &workspace->options.running;
    running->root = options->location.root;
    running->sends_last = options->cooks_twice;
    running->jobs = running->jobs ? running->jobs : 1;
    if (!running->cache)
        running->cache = kp_path_join(&workspace->arena, options->location.state, ".cache");
    workspace->runner = kp_open_runner(&workspace->sources, running);
}

/* Frees the stage and all that is made from it. The sources stay, so that they keep their handles.
 */
static void drop(kp_workspace *workspace, kp_stage first)
{
    kp_free_plans(workspace);
    kp_free_symbols(&workspace->symbols);
    if (first <= KP_STAGE_CATALOG)
        kp_free_catalog(&workspace->catalog);
    if (first <= KP_STAGE_RECORDS) {
        kp_free_toolbox(&workspace->toolbox);
        kp_free_project_with_records(workspace->project);
        workspace->project = NULL;
        kp_free_store(&workspace->store);
        workspace->store = (kp_store){0};
    }
    if (first == KP_STAGE_LUA) {
        kp_free_project(workspace->loaded);
        workspace->loaded = NULL;
    }
    for (kp_stage stage = first; stage < KP_STAGE_COUNT; stage++) {
        if (stage == KP_STAGE_SOURCES && first == KP_STAGE_RECORDS)
            continue;
        kp_diag_free(&workspace->stages[stage].warnings);
        workspace->stages[stage] = (kp_stage_state){0};
    }
}

void kp_close_workspace(kp_workspace *workspace)
{
    kp_close_runner(workspace->runner);
    drop(workspace, KP_STAGE_LUA);
    kp_free_sources(&workspace->sources);
    kp_arena_free(&workspace->arena);
    *workspace = (kp_workspace){0};
}

/* Zero unless every file has been as it is now since `time`. An absent one counts too. */
static kp_digest seal_since(const kp_strings *paths, int64_t time)
{
    kp_digest seal = {1};
    KP_EACH (path, paths) {
        kp_stamp stamp = {0};
        if (kp_look(*path, &stamp) != KP_ABSENT && !kp_is_settled(stamp, time))
            return (kp_digest){0};
        KP_DIGEST_VALUE(&seal, stamp);
    }
    return seal;
}

static kp_digest seal_of(const kp_workspace *workspace, kp_stage stage, int64_t time)
{
    kp_arena scratch = {0};
    kp_strings paths = {0};
    if (stage == KP_STAGE_LUA) {
        KP_EACH (path, &workspace->loaded->lua_files)
            KP_PUSH(&paths, *path);
        KP_EACH (path, &workspace->loaded->lua_sought)
            KP_PUSH(&paths, *path);
    } else {
        KP_PUSH(&paths, kp_path_join(&scratch, workspace->options.location.root, KP_KESA_FILE));
        KP_PUSH(&paths, kp_path_join(&scratch, workspace->options.location.root, KP_KET_FILE));
    }
    kp_digest seal = seal_since(&paths, time);
    free(paths.items);
    kp_arena_free(&scratch);
    return seal;
}

/* These files are few, so all are looked at, whichever paths were named. */
static void drop_if_changed(kp_workspace *workspace, kp_stage stage)
{
    const kp_stage_state *state = &workspace->stages[stage];
    if (state->is_made &&
        (!state->seal.low || !kp_same_digest(state->seal, seal_of(workspace, stage, INT64_MAX))))
        drop(workspace, stage);
}

static kp_listing_options listing_of(const kp_workspace *workspace)
{
    const kp_runner_options *running = &workspace->options.running;
    return (kp_listing_options){workspace->loaded, running->cache, running->jobs};
}

void kp_note_changes(kp_workspace *workspace, const kp_strings *paths)
{
    drop_if_changed(workspace, KP_STAGE_LUA);
    drop_if_changed(workspace, KP_STAGE_RECORDS);
    if (kp_check_tools(&workspace->toolbox, !paths))
        kp_free_plans(workspace);
    kp_stage_state *listed = &workspace->stages[KP_STAGE_SOURCES];
    /* Each path costs as much as listing a few files does. */
    listed->is_made = listed->is_made && paths && paths->count < workspace->sources.count / 8 + 64;
    kp_listing_options listing = listing_of(workspace);
    kp_arena scratch = {0};
    for (size_t i = 0; listed->is_made && i < paths->count; i++)
        listed->is_made = kp_update_source(&workspace->sources, &listing,
                                           kp_absolute_path(&scratch, paths->items[i]));
    kp_arena_free(&scratch);
}

void kp_note_new_listing(kp_workspace *workspace)
{
    kp_note_changes(workspace, &(kp_strings){0});
    workspace->stages[KP_STAGE_SOURCES].is_made = false;
}

/* Makes the catalog and the plans follow the sources. */
static void take_in_edits(kp_workspace *workspace)
{
    kp_sources *sources = &workspace->sources;
    kp_indices changed = {0};
    kp_settle_edits(sources);
    KP_SORT_UNIQUE(&sources->edited, kp_compare_indices);
    if (sources->has_new_names ||
        (sources->edited.count && workspace->stages[KP_STAGE_CATALOG].is_made &&
         !kp_update_catalog(&workspace->catalog, &sources->edited, &changed)))
        drop(workspace, KP_STAGE_CATALOG);
    kp_outdate_plans(workspace, &changed);
    sources->has_new_names = false;
    sources->edited.count = 0;
    free(changed.items);
}

typedef struct cataloguing {
    kp_workspace *workspace;
    kp_diag *diag;
    bool ok;
} cataloguing;

static void build_catalog(void *context)
{
    cataloguing *c = context;
    kp_workspace *workspace = c->workspace;
    c->ok = kp_build_catalog(&workspace->catalog, workspace->project, workspace->runner, c->diag);
}

static void recall_facts(void *context)
{
    kp_recall_facts(((cataloguing *)context)->workspace->runner);
}

/* A request that keeps its work is sure to need the cache, which is slow to open when large. */
static bool make_catalog(kp_workspace *workspace, kp_diag *diag)
{
    cataloguing c = {workspace, diag};
    if (workspace->options.running.keeps_work)
        kp_run_both(workspace->options.running.jobs, build_catalog, recall_facts, &c);
    else
        build_catalog(&c);
    return c.ok;
}

static bool make(kp_workspace *workspace, kp_stage stage, kp_diag *diag)
{
    kp_listing_options listing = listing_of(workspace);
    switch (stage) {
    case KP_STAGE_LUA:
        workspace->loaded =
            kp_load_project(workspace->options.location, &workspace->options.vars, diag);
        return workspace->loaded != NULL;
    case KP_STAGE_RECORDS:
        if (kp_read_store(workspace->options.location.root, &workspace->store, diag))
            workspace->project = kp_project_with_records(workspace->loaded, &workspace->store);
        workspace->toolbox =
            (kp_toolbox){workspace->project, workspace->runner, workspace->options.cooks_twice,
                         workspace->options.delegate};
        return workspace->project != NULL;
    case KP_STAGE_SOURCES:
        return kp_list_sources(&workspace->sources, &listing, diag);
    case KP_STAGE_CATALOG:
        return make_catalog(workspace, diag);
    default:
        return kp_name_symbols(&workspace->symbols, workspace->project, &workspace->catalog, diag);
    }
}

static bool refresh_stage(kp_workspace *workspace, kp_stage stage, kp_diag *diag)
{
    kp_stage_state *state = &workspace->stages[stage];
    if (stage == KP_STAGE_CATALOG)
        take_in_edits(workspace);
    if (!state->is_made) {
        int64_t started = kp_file_clock();
        kp_diag_free(&state->warnings);
        if (!make(workspace, stage, &state->warnings)) {
            kp_diag_merge(diag, &state->warnings);
            drop(workspace, stage);
            return false;
        }
        state->is_made = true;
        state->is_told = false;
        if (stage <= KP_STAGE_RECORDS)
            state->seal = seal_of(workspace, stage, started);
    }
    if (!state->is_told && !workspace->options.is_quiet)
        kp_diag_copy(diag, &state->warnings);
    state->is_told = true;
    return true;
}

bool kp_refresh(kp_workspace *workspace, kp_stage last, kp_diag *diag)
{
    bool ok = true;
    for (kp_stage stage = KP_STAGE_LUA; ok && stage <= last; stage++)
        ok = kp_check_not_cancelled(workspace->options.running.progress, diag) &&
             refresh_stage(workspace, stage, diag);
    return ok;
}

void kp_end_workspace_request(kp_workspace *workspace)
{
    for (kp_stage stage = KP_STAGE_LUA; stage < KP_STAGE_COUNT; stage++)
        workspace->stages[stage].is_told = false;
    kp_end_request(workspace->runner);
}

const kp_symbols *kp_workspace_symbols(kp_workspace *workspace, kp_diag *diag)
{
    return kp_refresh(workspace, KP_STAGE_SYMBOLS, diag) ? &workspace->symbols : NULL;
}

static const kp_symbols *symbols_of(void *workspace, kp_diag *diag)
{
    return kp_workspace_symbols(workspace, diag);
}

kp_replayer kp_workspace_replayer(kp_workspace *workspace)
{
    return (kp_replayer){&workspace->catalog, &workspace->toolbox, symbols_of, workspace};
}
