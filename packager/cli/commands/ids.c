#include "packager/cli/workspace.h"
#include "packager/ids/generate.h"

static int run(kp_cli *cli)
{
    const char *folder = kp_option_value(cli, "-o");
    unsigned shards = 1;
    if (!folder)
        return kp_wrong_use(cli, "ids needs -o DIR");
    if (!kp_option_number(cli, "--shards", KP_MOST_SHARDS, &shards))
        return KP_EXIT_USAGE;
    kp_workspace workspace;
    if (!kp_open_workspace(cli, &workspace))
        return KP_EXIT_FAILED;
    const kp_symbols *symbols = kp_workspace_symbols(&workspace, &cli->diag);
    bool ok = symbols && kp_all_clear(cli) && kp_generate_ids(symbols, folder, shards, &cli->diag);
    kp_close_workspace(&workspace);
    return kp_exit_status(ok);
}

const kp_command kp_command_ids = {
    .name = "ids",
    .group = KP_BUILDING,
    .summary = "write the C files that declare and define the assets' IDs",
    .details =
        "Include assets.h in the game. Compile assets_0.c and its fellows with -fno-lto -g0,\n"
        "and link them in.",
    .example = "keapack ids -o generated --shards 4",
    .options =
        (const kp_option[]){
            {"-o", "DIR", "the folder to write to"},
            {"--shards", "N", "spread the definitions over N files (default: 1)"},
            {0},
        },
    .run = run,
};
