/* The first stages, which most commands start with: the project and its catalog. */
#pragma once

#include "packager/cli/command.h"
#include "packager/plan/replay.h"
#include "packager/store/store.h"

typedef struct kp_workspace {
    kp_project *loaded; /* without the records */
    kp_project *project;
    kp_store store;
    kp_catalog catalog;
    kp_symbols symbols; /* empty until kp_workspace_symbols */
    unsigned jobs;
    kp_cache *cache;
    kp_ledger ledger; /* empty until kp_workspace_ledger */
} kp_workspace;

/* It may be closed whether or not this succeeds, and must be if it does. */
bool kp_open_workspace(kp_cli *cli, kp_workspace *workspace);
void kp_close_workspace(kp_workspace *workspace);

/* Opening in two steps, of which the first only lists the files, and the second also opens the
 * cache. Close it whatever happens. */
bool kp_begin_workspace(kp_cli *cli, kp_workspace *workspace);
bool kp_complete_workspace(kp_cli *cli, kp_workspace *workspace);

/* Names the IDs on the first call. NULL on failure. */
const kp_symbols *kp_workspace_symbols(kp_workspace *workspace, kp_diag *diag);
bool kp_workspace_id_names(kp_workspace *workspace, kp_id_names *names, kp_diag *diag);

/* Opens the cache on the first call. */
kp_ledger *kp_workspace_ledger(kp_workspace *workspace);

/* For replaying its SKUs. Opens the cache. */
kp_replayer kp_workspace_replayer(kp_workspace *workspace);
