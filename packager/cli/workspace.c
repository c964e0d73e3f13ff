#include "packager/cli/workspace.h"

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
