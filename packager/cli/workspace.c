#include "packager/cli/workspace.h"

#include "base/threads.h"
#include "packager/cli/cache_choice.h"
#include "packager/cli/console.h"
#include "packager/ninja/plan.h"

/* Drops the warnings from the `first` message on, where `build` has printed them already. */
static void drop_repeated_warnings(kp_diag *diag, size_t first)
{
    if (diag->errors || !getenv(KP_STEP_VARIABLE))
        return;
    diag->warnings -= diag->messages.count - first;
    diag->messages.count = first;
}

static bool add_records(kp_workspace *workspace, kp_diag *diag)
{
    if (!kp_read_store(workspace->loaded->location.root, &workspace->store, diag))
        return false;
    workspace->project = kp_project_with_records(workspace->loaded, &workspace->store);
    return true;
}

bool kp_begin_workspace(kp_cli *cli, kp_workspace *workspace)
{
    *workspace = (kp_workspace){.loaded = kp_load_project(cli->location, &cli->vars, &cli->diag),
                                .jobs = cli->jobs};
    if (!workspace->loaded || !add_records(workspace, &cli->diag) ||
        !kp_list_assets(&workspace->catalog, workspace->project, cli->jobs, &cli->diag))
        return false;
    drop_repeated_warnings(&cli->diag, 0);
    return true;
}

typedef struct completion {
    kp_workspace *workspace;
    kp_diag *diag;
    bool ok;
} completion;

static void complete_catalog(void *context)
{
    completion *c = context;
    c->ok = kp_complete_catalog(&c->workspace->catalog, c->workspace->project, c->diag);
    if (c->ok)
        drop_repeated_warnings(c->diag, 0);
}

static void open_cache(void *context)
{
    completion *c = context;
    c->workspace->cache = kp_open_chosen_cache(c->workspace->project->location);
}

bool kp_complete_workspace(kp_cli *cli, kp_workspace *workspace)
{
    completion c = {workspace, &cli->diag};
    kp_run_both(cli->jobs, complete_catalog, open_cache, &c);
    return c.ok;
}

bool kp_open_workspace(kp_cli *cli, kp_workspace *workspace)
{
    completion c = {workspace, &cli->diag};
    if (kp_begin_workspace(cli, workspace))
        complete_catalog(&c);
    if (!c.ok)
        kp_close_workspace(workspace);
    return c.ok;
}

void kp_close_workspace(kp_workspace *workspace)
{
    kp_close_cache(workspace->cache);
    workspace->cache = NULL;
    kp_close_ledger(&workspace->ledger);
    kp_free_symbols(&workspace->symbols);
    kp_free_catalog(&workspace->catalog);
    kp_free_project_with_records(workspace->project);
    kp_free_project(workspace->loaded);
    workspace->project = workspace->loaded = NULL;
    kp_free_store(&workspace->store);
}

const kp_symbols *kp_workspace_symbols(kp_workspace *workspace, kp_diag *diag)
{
    kp_symbols *symbols = &workspace->symbols;
    size_t first = diag->messages.count;
    if (symbols->all.count ||
        kp_name_symbols(symbols, workspace->project, &workspace->catalog, diag)) {
        drop_repeated_warnings(diag, first);
        return symbols;
    }
    kp_free_symbols(symbols);
    return NULL;
}

bool kp_workspace_id_names(kp_workspace *workspace, kp_id_names *names, kp_diag *diag)
{
    const kp_symbols *symbols = kp_workspace_symbols(workspace, diag);
    if (symbols)
        *names = symbols->names;
    return symbols != NULL;
}

kp_ledger *kp_workspace_ledger(kp_workspace *workspace)
{
    if (!workspace->cache)
        workspace->cache = kp_open_chosen_cache(workspace->project->location);
    if (!workspace->ledger.cache)
        kp_open_ledger(&workspace->ledger, workspace->cache, &workspace->catalog);
    workspace->ledger.jobs = workspace->jobs;
    return &workspace->ledger;
}

static const kp_symbols *symbols_of(void *workspace, kp_diag *diag)
{
    return kp_workspace_symbols(workspace, diag);
}

kp_replayer kp_workspace_replayer(kp_workspace *workspace)
{
    return (kp_replayer){.request = {.project = workspace->project,
                                     .catalog = &workspace->catalog,
                                     .ledger = kp_workspace_ledger(workspace),
                                     .progress = kp_console_progress()},
                         .symbols = symbols_of,
                         .context = workspace};
}
