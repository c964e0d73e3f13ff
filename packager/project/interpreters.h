/* A project's Lua interpreters, one for each worker. The first reads the project's files. The
 * others are made when they are needed, by running the same bytes again. */
#pragma once

#include "packager/project/host.h"

typedef struct kp_interpreters kp_interpreters;

/* Runs keapack.lua and fills in `project`, which has only its location. Even on failure, the
 * caller frees `project->interpreters`. */
bool kp_run_project(kp_project *project, const kp_strings *vars, kp_diag *diag);
void kp_free_interpreters(kp_interpreters *all);

/* kp_with_lua, on the worker's interpreter. One that the work leaves unusable is thrown away. */
kp_script_outcome kp_with_worker(kp_interpreters *all, unsigned worker, const kp_script *script,
                                 kp_lua_work *work, void *context, kp_diag *diag);

/* Throws the worker's interpreter away. */
void kp_reset_worker(kp_interpreters *all, unsigned worker);
