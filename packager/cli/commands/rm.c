#include "packager/cli/editing.h"
#include "packager/store/assets.h"

static int run(kp_cli *cli)
{
    kp_editing editing;
    bool ok =
        kp_open_edit(cli, &editing) && kp_forget_assets(&editing.edit, &cli->operands, &cli->diag);
    return kp_finish_edit(cli, &editing, ok);
}

static const kp_option options[] = {KP_DRY_RUN_OPTION, {0}};

const kp_command kp_command_rm = {
    .name = "rm",
    .group = KP_EDITING,
    .operands = "ASSET...",
    .fewest = 1,
    .most = SIZE_MAX,
    .summary = "forget the records of assets",
    .details = "Never deletes a file, which stays an asset as the rules make it.",
    .example = "keapack rm 'old/**'",
    .options = options,
    .reports = true,
    .run = run,
};
