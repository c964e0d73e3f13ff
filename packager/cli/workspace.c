#include "packager/cli/workspace.h"

#include "packager/cli/console.h"
#include "packager/plan/replay.h"

bool kp_open_workspace(kp_cli *cli, kp_workspace *workspace)
{
    *workspace = (kp_workspace){.project = kp_load_project(&cli->vars, &cli->diag)};
    if (workspace->project && kp_build_catalog(&workspace->catalog, workspace->project, &cli->diag))
        return true;
    kp_close_workspace(workspace);
    return false;
}

void kp_close_workspace(kp_workspace *workspace)
{
    kp_free_symbols(&workspace->symbols);
    kp_free_catalog(&workspace->catalog);
    if (workspace->project)
        kp_free_project(workspace->project);
    workspace->project = NULL;
}

const kp_symbols *kp_workspace_symbols(kp_workspace *workspace, kp_diag *diag)
{
    kp_symbols *symbols = &workspace->symbols;
    if (symbols->all.count ||
        kp_name_symbols(symbols, workspace->project, &workspace->catalog, diag))
        return symbols;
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

bool kp_recall_plan(kp_workspace *workspace, const kp_sku *sku, kp_plan *plan, const char **pack,
                    kp_diag *diag)
{
    *plan = (kp_plan){.project = workspace->project,
                      .catalog = &workspace->catalog,
                      .sku = sku,
                      .symbols = sku->code ? kp_workspace_symbols(workspace, diag) : NULL,
                      .progress = kp_console_progress()};
    return (plan->symbols || !sku->code) && kp_replay_plan(plan, pack, diag);
}
