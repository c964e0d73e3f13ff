#include "packager/report/report.h"

#include "base/output.h"
#include "base/own_file.h"
#include "base/path.h"
#include "packager/cli/console.h"
#include "packager/cli/judged_packs.h"
#include "packager/cli/workspace.h"

#define DEFAULT_NAME "report.html"

static int run(kp_cli *cli)
{
    const char *path = kp_has_option(cli, "-o")
                           ? kp_option_value(cli, "-o")
                           : kp_path_join(&cli->arena, cli->location.state, DEFAULT_NAME);
    if (!kp_has_option(cli, "-o") && !kp_may_replace(path, "<title>keapack report"))
        return kp_exit_status(kp_refuse_to_replace(&cli->diag, path, "name another file with -o"));
    kp_workspace workspace;
    if (!kp_open_for_reading(cli, &workspace))
        return KP_EXIT_FAILED;
    kp_buffer html = {0};
    kp_replayer replayer = kp_workspace_replayer(&workspace);
    kp_judged_packs packs = {0};
    replayer.judged = &packs;
    bool ok = kp_make_report(&html, &replayer, cli->jobs, &cli->diag) && kp_all_clear(cli) &&
              kp_write_file(path, html.data, html.size, &cli->diag);
    if (ok && cli->json) {
        kp_print_json(json_pack("{so sI so}", "path", kp_json_text(path), "bytes",
                                (json_int_t)html.size, "packs", kp_judged_packs_json(&packs)));
    } else if (ok) {
        kp_print_line("%s", path);
        kp_print_judged_packs(&packs);
    }
    kp_free_judged_packs(&packs);
    kp_buffer_free(&html);
    kp_close_workspace(&workspace);
    return kp_exit_status(ok);
}

static const kp_option options[] = {
    {"-o", "FILE", "where to write it, in place of " KP_BUILD_FOLDER "/" DEFAULT_NAME},
    {0},
};

const kp_command kp_command_report = {
    .name = "report",
    .group = KP_EXPLAINING,
    .operands = "",
    .summary = "write one HTML page about every SKU and asset",
    .details = "The page works offline. Every SKU must have been packed, and nothing that went\n"
               "into it changed since.",
    .example = "keapack report -o report.html",
    .options = options,
    .reports = true,
    .run = run,
};
