/* A workspace as the command line and the environment ask for it. */
#pragma once

#include "packager/cli/command.h"
#include "packager/workspace/workspace.h"

/* One that only reads the cache. */
kp_workspace_options kp_chosen_options(kp_cli *cli);

/* Opens such a workspace, and makes its catalog. It must be closed only if this succeeds. */
bool kp_open_for_reading(kp_cli *cli, kp_workspace *workspace);

bool kp_chosen_cache_limit(uint64_t *limit, kp_diag *diag);

/* Sets the cache's limit and the team's cache, for a command that cooks. */
bool kp_choose_caches(kp_cli *cli, kp_runner_options *running);
