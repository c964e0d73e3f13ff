#include "base/files.h"
#include "base/output.h"
#include "base/text.h"
#include "packager/cli/command.h"
#include "packager/cli/console.h"
#include "packager/init/trial_scan.h"
#include "packager/project/project.h"

static void say_what_next(const kp_survey *survey)
{
    kp_print_line("Wrote " KP_PROJECT_FILE " for '%s'.", survey->name);
    KP_EACH (folder, &survey->asset_folders)
        kp_print_line("  assets:  %s/%s", *folder, survey->has_assets ? "" : " (empty so far)");
    KP_EACH (pattern, &survey->sources)
        kp_print_line("  sources: %s", *pattern);
    if (survey->dangling.count)
        kp_print_line("The assets name %zu missing file%s, now listed in its `allow_missing`.",
                      survey->dangling.count, kp_plural(survey->dangling.count));
    if (!survey->has_assets)
        kp_print_line("Put the game's files in %s/.", survey->asset_folders.items[0]);
    if (!survey->uses_ids)
        kp_print_line("%s, so the SKU 'master' packs every asset. " KP_PROJECT_FILE
                      " says how to pack less.",
                      survey->sources.count ? "The code uses no asset ID yet" : "There is no code");
    kp_print_line("Next, run 'keapack build'. Keep %s/ out of version control.", survey->state);
}

static int run(kp_cli *cli)
{
    if (kp_look(KP_PROJECT_FILE, NULL) != KP_ABSENT) {
        kp_fail(&cli->diag, KP_IN(KP_PROJECT_FILE), "this file already exists");
        return kp_exit_status(kp_cure(&cli->diag, "edit it, or move it away to start afresh"));
    }
    kp_survey survey;
    if (!kp_survey_folder(&cli->arena, cli->location.state, &survey, &cli->diag) ||
        !kp_all_clear(cli))
        return KP_EXIT_FAILED;
    bool ok = kp_make_folders(survey.asset_folders.items[0], &cli->diag) &&
              kp_write_first_project(&cli->arena, &survey, &cli->diag);
    if (ok)
        say_what_next(&survey);
    return kp_exit_status(ok && kp_all_clear(cli));
}

const kp_command kp_command_init = {
    .name = "init",
    .group = KP_BUILDING,
    .operands = "",
    .summary = "write a first keapack.lua for this folder",
    .details = "Looks for the asset folder and for C and C++ sources. Never overwrites a file.",
    .example = "keapack -C mygame init",
    .run = run,
};
