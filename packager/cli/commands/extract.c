#include "packager/read/extract.h"
#include "base/text.h"
#include "packager/cli/command.h"
#include "packager/cli/console.h"

static int run(kp_cli *cli)
{
    const char *folder = kp_option_value(cli, "-o");
    if (!folder)
        return kp_wrong_use(cli, "extract needs a folder to write to: -o DIR");
    kp_reader reader;
    bool ok = kp_reader_open(&reader, cli->operands.items[0], &cli->diag) &&
              kp_extract_pack(&reader, folder, kp_console_progress(), &cli->diag);
    size_t count = reader.info.asset_count;
    if (ok)
        kp_print_remark("extracted %zu asset%s to %s", count, kp_plural(count), folder);
    kp_reader_close(&reader);
    return kp_exit_status(ok);
}

static const kp_option options[] = {
    {"-o", "DIR", "the folder to write to; made if need be", false},
    {0},
};

const kp_command kp_command_extract = {
    .name = "extract",
    .group = KP_READING,
    .operands = "PACK -o DIR",
    .fewest = 1,
    .most = 1,
    .summary = "write every asset of a pack to a folder",
    .details = "Replaces files of the same name, and follows no symbolic link inside DIR.\n"
               "For a pack without names, the files are named by GUID.",
    .example = "keapack extract build/demo/lantern.kea -o unpacked",
    .options = options,
    .run = run,
};
