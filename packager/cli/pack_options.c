#include "packager/cli/pack_options.h"

#include "packager/cli/workspace.h"

bool kp_read_pack_options(kp_cli *cli, kp_workspace_options *options, kp_pack_request *request)
{
    *options = kp_chosen_options(cli);
    options->running.keeps_work = true;
    options->running.explains = kp_has_option(cli, "--explain");
    options->cooks_twice = kp_has_option(cli, "--cook-twice");
    *request = (kp_pack_request){.sku = cli->operands.items[0],
                                 .link = {.maps = kp_option_values(cli, "--map"),
                                          .executables = kp_option_values(cli, "--exe"),
                                          .trust_map = kp_has_option(cli, "--trust-map")},
                                 .path = kp_option_value(cli, "-o"),
                                 .bases = kp_option_values(cli, "--base"),
                                 .depfile = kp_option_value(cli, "--depfile"),
                                 .is_strict = cli->strict};
    return kp_choose_caches(cli, &options->running);
}
