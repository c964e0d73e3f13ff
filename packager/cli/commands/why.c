#include "packager/cli/console.h"
#include "packager/cli/judged_packs.h"
#include "packager/cli/why_output.h"
#include "packager/cli/workspace.h"

static bool explain(kp_cli *cli, const kp_replayer *replayer, const kp_replay *replay)
{
    if (kp_print_why_page(replay, cli->operands.items[1], cli->json))
        return true;
    /* The shell completed a path before -C took effect. */
    const char *start = kp_has_option(cli, "-C") ? getenv("PWD") : NULL;
    uint32_t asset =
        kp_identify_asset(&replay->plan, replayer, cli->operands.items[1], start, &cli->diag);
    if (asset == KP_NONE)
        return false;
    kp_why why = kp_find_why(replay, replayer, asset, kp_has_option(cli, "--all"), &cli->diag);
    if (cli->json) {
        kp_print_json(kp_why_json(&why, replayer->judged));
    } else {
        kp_print_why(&why);
        kp_print_judged_packs(replayer->judged);
    }
    kp_free_why(&why);
    return true;
}

static int run(kp_cli *cli)
{
    kp_workspace workspace;
    if (!kp_open_for_reading(cli, &workspace))
        return KP_EXIT_FAILED;
    const kp_sku *sku = kp_find_sku(workspace.project, cli->operands.items[0], &cli->diag);
    kp_replayer replayer = kp_workspace_replayer(&workspace);
    kp_judged_packs packs = {0};
    replayer.judged = &packs;
    kp_replay replay = {0};
    bool ok = sku && kp_replay_sku(&replay, &replayer, sku, &cli->diag) &&
              explain(cli, &replayer, &replay);
    kp_free_judged_packs(&packs);
    kp_free_replay(&replay);
    kp_close_workspace(&workspace);
    return kp_exit_status(ok);
}

const kp_command kp_command_why = {
    .name = "why",
    .group = KP_EXPLAINING,
    .operands = "SKU ASSET",
    .fewest = 2,
    .most = 2,
    .summary = "show what makes an asset ship, or what keeps it out",
    .details =
        "Prints the shortest chain from main, or from a line of Lua, to the asset, and what\n"
        "would go with it. ASSET is a name, a path, an ID's symbol or a GUID. The SKU must\n"
        "have been packed, and nothing that went into it changed since.",
    .example = "keapack why demo sprites/hero.png",
    .options =
        (const kp_option[]){
            {"--all", NULL, "a chain from every root that holds it"},
            {0},
        },
    .reports = true,
    .run = run,
};
