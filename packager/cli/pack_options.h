/* The options that `pack` and `watch` share. */
#pragma once

#include "packager/cli/command.h"
#include "packager/workspace/pack.h"

#define KP_PACK_OPTIONS                                                                            \
    {"--exe", "FILE", "an executable, shared library or plug-in", true},                           \
        {"--map", "FILE", "a linker map; - is standard input", true},                              \
        {"--trust-map", NULL, "do without --exe, at the risk of an old map"},                      \
        {"-o", "FILE", "the pack to write (default: build/SKU/NAME.kea)"},                         \
        {"--base", "PACK", "write a patch for this pack, by default to NAME-patch.kea", true},     \
        {"--depfile", "FILE", "also list the inputs, for Make or Ninja"},                          \
        {"--explain", NULL, "say why each asset is scanned or cooked"},                            \
    {                                                                                              \
        "--cook-twice", NULL, "fail on a cooker that gives two different results"                  \
    }

/* The SKU is the first operand. */
bool kp_read_pack_options(kp_cli *cli, kp_workspace_options *options, kp_pack_request *request);
