#include "packager/cli/workspace.h"

#include "base/path.h"
#include "base/text.h"
#include "packager/cli/console.h"
#include "packager/cli/team.h"

static void say_waiting(void)
{
    kp_print_remark("waiting for another keapack, which is adding to the cache");
}

kp_workspace_options kp_chosen_options(kp_cli *cli)
{
    const char *cache = getenv(KP_CACHE_VARIABLE);
    if (!cache || !cache[0])
        cache = kp_path_join(&cli->arena, cli->location.state, ".cache");
    cache = kp_path_from_system(&cli->arena, cache);
    return (kp_workspace_options){.location = cli->location,
                                  .vars = cli->vars,
                                  .running = {.cache = cache,
                                              .cache_limit = KP_DEFAULT_CACHE_LIMIT,
                                              .jobs = cli->jobs,
                                              .progress = kp_console_progress(),
                                              .before_waiting = say_waiting},
                                  /* `build` has printed them already. */
                                  .is_quiet = cli->is_step};
}

bool kp_open_for_reading(kp_cli *cli, kp_workspace *workspace)
{
    kp_workspace_options options = kp_chosen_options(cli);
    kp_open_workspace(workspace, &options);
    if (kp_refresh(workspace, KP_STAGE_CATALOG, &cli->diag))
        return true;
    kp_close_workspace(workspace);
    return false;
}

bool kp_chosen_cache_limit(uint64_t *limit, kp_diag *diag)
{
    const char *text = getenv(KP_CACHE_LIMIT_VARIABLE);
    *limit = KP_DEFAULT_CACHE_LIMIT;
    const char *fault = text && text[0] ? kp_parse_size(text, limit) : NULL;
    if (!fault)
        return true;
    kp_fail(diag, KP_NOWHERE, "in " KP_CACHE_LIMIT_VARIABLE ", '%s' %s", text, fault);
    return kp_cure(diag, "write a size such as '20 GB'");
}

bool kp_choose_caches(kp_cli *cli, kp_runner_options *running)
{
    if (!kp_chosen_cache_limit(&running->cache_limit, &cli->diag) ||
        !kp_read_remote_settings(&cli->arena, &running->remote, &cli->diag))
        return false;
    /* A farm cannot do without it, and so tries it again. */
    if (running->remote && !kp_has_option(cli, "--farm") && kp_is_team_cache_down(cli))
        running->remote = NULL;
    return true;
}
