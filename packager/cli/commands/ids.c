#include "base/path.h"
#include "packager/cli/console.h"
#include "packager/cli/workspace.h"
#include "packager/ids/generate.h"
#include "packager/ids/headers.h"

static void print_files(kp_cli *cli, const kp_symbols *symbols, const char *folder, unsigned shards)
{
    json_t *headers = json_array(), *sources = json_array();
    kp_strings names = kp_header_names(symbols, &cli->arena);
    KP_EACH (name, &names)
        json_array_append_new(headers, kp_json_text(kp_path_join(&cli->arena, folder, *name)));
    for (unsigned shard = 0; shard < shards; shard++) {
        const char *name = kp_arena_format(&cli->arena, "assets_%u.c", shard);
        json_array_append_new(sources, kp_json_text(kp_path_join(&cli->arena, folder, name)));
    }
    kp_print_json(json_pack("{so so}", "headers", headers, "sources", sources));
}

static int run(kp_cli *cli)
{
    const char *folder = kp_option_value(cli, "-o");
    unsigned shards = 1;
    if (!folder)
        return kp_wrong_use(cli, "ids needs -o DIR");
    if (!kp_option_number(cli, "--shards", KP_MOST_SHARDS, &shards))
        return KP_EXIT_USAGE;
    kp_workspace workspace;
    if (!kp_open_for_reading(cli, &workspace))
        return KP_EXIT_FAILED;
    const kp_symbols *symbols = kp_workspace_symbols(&workspace, &cli->diag);
    bool ok =
        symbols && kp_all_clear(cli) &&
        kp_generate_ids(symbols, folder, shards, kp_has_option(cli, "--incremental"), &cli->diag);
    if (ok && cli->json)
        print_files(cli, symbols, folder, shards);
    kp_close_workspace(&workspace);
    return kp_exit_status(ok);
}

const kp_command kp_command_ids = {
    .name = "ids",
    .group = KP_BUILDING,
    .operands = "-o DIR",
    .summary = "write the C files that declare and define the assets' IDs",
    .details = "Include assets.h in the game, or assets_FOLDER.h for one top folder. Compile\n"
               "assets_0.c and its fellows with -fno-lto -g0, and link them in. With\n"
               "--incremental a new asset recompiles none of the game; give its sources\n"
               "the flag @DIR/assets.rsp.",
    .example = "keapack ids -o generated --shards 4",
    .options =
        (const kp_option[]){
            {"-o", "DIR", "the folder to write to"},
            {"--shards", "N", "spread the definitions over N files (default: 1)"},
            {"--incremental", NULL, "keep the headers, and write changes beside them"},
            {0},
        },
    .reports = true,
    .run = run,
};
