#include "packager/cli/command.h"
#include "packager/read/atlas.h"

#include <stdio.h>

static bool print_block(void *context, uint64_t offset, const void *bytes, size_t size,
                        kp_diag *diag)
{
    (void)context, (void)offset, (void)diag; /* main reports a failed standard output */
    return fwrite(bytes, 1, size, stdout) == size;
}

static int run(kp_cli *cli)
{
    kp_reader reader;
    kea_asset asset;
    kp_page_cache page = {0};
    bool ok = kp_reader_open(&reader, cli->operands.items[0], &cli->diag) &&
              kp_find_packed(&reader, cli->operands.items[1], &asset, &cli->diag) &&
              kp_stream_contents(&reader, &asset, &page, print_block, NULL, &cli->diag);
    kp_buffer_free(&page.pixels);
    kp_reader_close(&reader);
    return kp_exit_status(ok);
}

const kp_command kp_command_cat = {
    .name = "cat",
    .group = KP_READING,
    .operands = "PACK NAME",
    .fewest = 2,
    .most = 2,
    .summary = "print one asset's bytes",
    .details = "NAME may also be a GUID, as 16 hexadecimal digits.",
    .example = "keapack cat build/demo/lantern.kea menu.txt",
    .run = run,
};
