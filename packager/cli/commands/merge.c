#include "packager/store/merge.h"
#include "base/text.h"
#include "packager/cli/command.h"

static int run(kp_cli *cli)
{
    const char *const *words = cli->operands.items;
    bool holds_tags = kp_ends_with_folded(words[3], ".ket");
    if (!holds_tags && !kp_ends_with_folded(words[3], ".kesa"))
        return kp_wrong_use(cli, "'%s' is neither a .kesa nor a .ket file", words[3]);
    kp_merge_paths paths = {words[0], words[1], words[2]};
    return kp_exit_status(kp_merge_records(paths, holds_tags, &cli->diag));
}

const kp_command kp_command_merge = {
    .name = "merge",
    .group = KP_EDITING,
    .operands = "BASE OURS THEIRS NAME",
    .fewest = 4,
    .most = 4,
    .summary = "merge two branches' records, as a driver for git",
    .details = "Writes the result to OURS. NAME says which file it is: assets.kesa or tags.ket.",
    .example = "keapack merge base.txt ours.txt theirs.txt assets.kesa",
    .run = run,
};
