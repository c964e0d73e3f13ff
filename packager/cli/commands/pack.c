#include "packager/workspace/pack.h"
#include "packager/cli/console.h"
#include "packager/cli/pack_result.h"
#include "packager/cli/workspace.h"

static int run(kp_cli *cli)
{
    kp_workspace_options options = kp_chosen_options(cli);
    options.running.keeps_work = true;
    options.running.explains = kp_has_option(cli, "--explain");
    options.cooks_twice = kp_has_option(cli, "--cook-twice");
    if (!kp_chosen_cache_limit(&options.running.cache_limit, &cli->diag))
        return KP_EXIT_FAILED;
    kp_pack_request request = {.sku = cli->operands.items[0],
                               .link = {.maps = kp_option_values(cli, "--map"),
                                        .executables = kp_option_values(cli, "--exe"),
                                        .trust_map = kp_has_option(cli, "--trust-map")},
                               .path = kp_option_value(cli, "-o"),
                               .bases = kp_option_values(cli, "--base"),
                               .depfile = kp_option_value(cli, "--depfile"),
                               .is_strict = cli->strict};
    kp_workspace workspace;
    kp_open_workspace(&workspace, &options);
    json_t *result = kp_pack_sku(&workspace, &request, &cli->diag);
    kp_print_diag(&cli->diag);
    if (result && options.running.explains)
        kp_explain_work(result, kp_work_of(workspace.runner), cli->json);
    kp_close_workspace(&workspace);
    if (result)
        kp_print_pack_result(result, cli->json);
    return kp_exit_status(result);
}

const kp_command kp_command_pack = {
    .name = "pack",
    .group = KP_BUILDING,
    .operands = "SKU",
    .fewest = 1,
    .most = 1,
    .summary = "pack one SKU from another build system's link",
    .details = "Give the executable, and every shared library or plug-in that uses IDs. A linker\n"
               "map is checked against them: the two must agree.",
    .example = "keapack pack demo --exe out/game --map out/game.map -o out/game.kea",
    .options =
        (const kp_option[]){
            {"--exe", "FILE", "an executable, shared library or plug-in", true},
            {"--map", "FILE", "a linker map; - is standard input", true},
            {"--trust-map", NULL, "do without --exe, at the risk of an old map"},
            {"-o", "FILE", "the pack to write (default: build/SKU/NAME.kea)"},
            {"--base", "PACK", "write a patch for this pack, by default to NAME-patch.kea", true},
            {"--depfile", "FILE", "also list the inputs, for Make or Ninja"},
            {"--explain", NULL, "say why each asset is scanned or cooked"},
            {"--cook-twice", NULL, "fail on a cooker that gives two different results"},
            {0},
        },
    .reports = true,
    .run = run,
};
