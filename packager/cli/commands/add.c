#include "base/text.h"
#include "packager/cli/editing.h"
#include "packager/store/assets.h"

static bool take_options(kp_cli *cli, kp_fields *set, kp_fields *unset)
{
    static const char *const prefixes[][2] = {
        {"--type", "type="},   {"--cut", "cut="},   {"--align", "align="}, {"--tag", KP_TAG_FIELD},
        {"--needs", "needs="}, {"--weak", "weak="}, {"--set", ""},
    };
    bool ok = true;
    KP_EACH (given, &cli->given) {
        if (kp_equal(given->name, "--unset"))
            ok &= kp_push_field(cli, "", given->value, false, unset);
        for (size_t i = 0; i < KP_COUNT(prefixes); i++)
            if (kp_equal(given->name, prefixes[i][0]))
                ok &= kp_push_field(cli, prefixes[i][1], given->value, true, set);
    }
    return ok;
}

static int run(kp_cli *cli)
{
    kp_fields set = {0}, unset = {0};
    int status = KP_EXIT_USAGE;
    if (take_options(cli, &set, &unset)) {
        kp_editing editing;
        bool ok = kp_open_edit(cli, &editing) &&
                  kp_amend_assets(&editing.edit, &cli->operands, &set, &unset, &cli->diag);
        status = kp_finish_edit(cli, &editing, ok);
    }
    free(set.items);
    free(unset.items);
    return status;
}

static const kp_option options[] = {
    {"--type", "TYPE", "bitmap, spritesheet, tileset, sound, sswm, text or binary", false},
    {"--cut", "WxH", "the size of a sheet's cells", false},
    {"--align", "X,Y", "the alignment point, in fractions (0.5,1) or pixels (8px,16px)", false},
    {"--tag", "KEY=VALUE", "a tag, in place of the values that the key had", true},
    {"--needs", "ASSET", "a strong reference", true},
    {"--weak", "ASSET", "a weak reference", true},
    {"--set", "FIELD=VALUE", "any field, such as margin=1 or loop=true", true},
    {"--unset", "FIELD", "drop a field, or with FIELD=VALUE one value", true},
    KP_DRY_RUN_OPTION,
    {0},
};

const kp_command kp_command_add = {
    .name = "add",
    .group = KP_EDITING,
    .operands = "ASSET...",
    .fewest = 1,
    .most = SIZE_MAX,
    .summary = "record how assets are imported, in assets.kesa",
    .details = "An ASSET is a name, a path or a glob. A record keeps the fields not given here.",
    .example = "keapack add sprites/hero.png --type spritesheet --cut 32x32 --tag who=hero",
    .options = options,
    .reports = true,
    .run = run,
};
