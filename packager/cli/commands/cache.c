#include "base/files.h"
#include "base/text.h"
#include "packager/cli/console.h"
#include "packager/cli/team.h"
#include "packager/cli/workspace.h"

#include <inttypes.h>

static void print_usage(kp_cli *cli, kp_cache_usage usage, uint64_t limit, uint64_t freed)
{
    const char *folder = kp_chosen_options(cli).running.cache;
    kp_traffic traffic = kp_read_traffic(folder);
    if (cli->json) {
        kp_print_json(json_pack("{so sI sI sI sI sI so}", "folder", kp_json_text(folder), "bytes",
                                (json_int_t)usage.bytes, "files", (json_int_t)usage.files, "items",
                                (json_int_t)usage.items, "limit", (json_int_t)limit, "freed",
                                (json_int_t)freed, "remote", kp_traffic_json(traffic)));
        return;
    }
    if (freed)
        kp_print_line("freed %s", kp_format_size(freed).text);
    kp_print_line("%s: %s of at most %s; %" PRIu64 " item%s in %" PRIu64 " file%s", folder,
                  kp_format_size(usage.bytes).text, kp_format_size(limit).text, usage.items,
                  kp_plural(usage.items), usage.files, kp_plural(usage.files));
    kp_buffer line = {0};
    kp_append_traffic(&line, traffic);
    if (traffic.hits || traffic.misses || traffic.stored)
        kp_print_line("%s", line.data);
    kp_buffer_free(&line);
}

static int run(kp_cli *cli)
{
    uint64_t limit, goal = 0;
    const char *size = kp_option_value(cli, "--prune");
    const char *fault = size ? kp_parse_size(size, &goal) : NULL;
    if (fault)
        return kp_wrong_use(cli, "after --prune, '%s' %s", size, fault);
    if (size && kp_has_option(cli, "--clear"))
        return kp_wrong_use(cli, "give --prune or --clear, not both");
    if (!kp_chosen_cache_limit(&limit, &cli->diag))
        return KP_EXIT_FAILED;
    const char *named = getenv(KP_CACHE_VARIABLE);
    if (!(named && named[0]) && !kp_check_project_folder(cli->location.root, &cli->diag))
        return KP_EXIT_FAILED;
    kp_runner_options chosen = kp_chosen_options(cli).running;
    kp_cache *cache = kp_open_cache(chosen.cache, false, chosen.before_waiting);
    uint64_t before = kp_measure_cache(cache).bytes;
    bool prunes =
        (size || kp_has_option(cli, "--clear")) && kp_look(chosen.cache, NULL) != KP_ABSENT;
    bool ok = !prunes || kp_finish_cache_request(cache, goal, &cli->diag);
    if (ok && kp_has_option(cli, "--clear"))
        kp_clear_traffic(chosen.cache);
    kp_cache_usage usage = kp_measure_cache(cache);
    if (ok)
        print_usage(cli, usage, limit, before > usage.bytes ? before - usage.bytes : 0);
    kp_close_cache(cache);
    return kp_exit_status(ok);
}

const kp_command kp_command_cache = {
    .name = "cache",
    .group = KP_BUILDING,
    .operands = "",
    .summary = "show the size of the cache, or shrink it",
    .details =
        "The cache is in build/.cache, or the folder that " KP_CACHE_VARIABLE " names. Packing\n"
        "keeps it within " KP_CACHE_LIMIT_VARIABLE ", which is 20 GB unless set.",
    .example = "keapack cache --prune 5GB",
    .options =
        (const kp_option[]){
            {"--prune", "SIZE", "remove what was used longest ago, down to this size"},
            {"--clear", NULL, "remove everything"},
            {0},
        },
    .reports = true,
    .run = run,
};
