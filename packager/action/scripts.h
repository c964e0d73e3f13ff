/* Calling the project's Lua from an action. */
#pragma once

#include "packager/action/action.h"
#include "packager/project/scripts.h"

/* A kp_batch's `in_order`, for functions that have been found to need it. */
#define KP_KEEPS_STATE "the project's functions keep state from file to file"

static inline kp_script_runner kp_script_runner_of(const kp_call *call)
{
    return (kp_script_runner){call->is_in_order ? KP_IN_ORDER : call->worker,
                              kp_options_of(call->runner)->progress};
}

static inline kp_outcome kp_outcome_of(kp_script_outcome outcome)
{
    static const kp_outcome outcomes[] = {[KP_SCRIPT_DONE] = KP_SUCCEEDED,
                                          [KP_SCRIPT_FAILED] = KP_FAILED,
                                          [KP_SCRIPT_STOPPED] = KP_STOPPED,
                                          [KP_SCRIPT_KEEPS_STATE] = KP_NEEDS_ORDER};
    return outcomes[outcome];
}

/* Results name places in the Lua files by their paths, which start at the root. */
static inline kp_digest kp_script_settings(const kp_project *project)
{
    kp_digest settings = project->lua_digest;
    kp_digest_add_string(&settings, project->location.root);
    return settings;
}

/* What a script's result can depend on beside keapack itself. */
static inline kp_digest kp_script_tools(void)
{
    return kp_tools_digest(
        (const char *const[]){"liblua", "libexpat", "libjansson", "libpcre2", "libutf8proc", NULL});
}
