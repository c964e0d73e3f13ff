#include "base/loopback.h"
#include "packager/cli/console.h"
#include "packager/cli/workspace.h"
#include "packager/editor/editor.h"

static void open_browser(const kp_editor *editor)
{
    kp_diag diag = {0};
    if (!kp_open_in_browser(kp_editor_first_address(editor), &diag))
        kp_print_remark("%s; open that address in a browser", diag.messages.items->cause);
    kp_diag_free(&diag);
}

static int run(kp_cli *cli)
{
    unsigned port = 0;
    if (!kp_option_number(cli, "--port", UINT16_MAX, &port))
        return KP_EXIT_USAGE;
    kp_workspace_options options = kp_chosen_options(cli);
    if (!kp_check_project_folder(cli->location.root, &cli->diag) ||
        !kp_choose_caches(cli, &options.running))
        return KP_EXIT_FAILED;
    kp_editor *editor = kp_open_editor(&options, port, &cli->diag);
    if (!editor)
        return KP_EXIT_FAILED;
    kp_print_line("%s", kp_editor_address(editor));
    fflush(stdout);
    if (!kp_has_option(cli, "--no-browser"))
        open_browser(editor);
    kp_run_editor(editor);
    kp_close_editor(editor);
    return KP_EXIT_OK;
}

const kp_command kp_command_edit = {
    .name = "edit",
    .group = KP_EDITING,
    .operands = "",
    .summary = "see, cut, tag and build assets in the browser",
    .details = "Prints the editor's address, and serves it to this machine alone until stopped.\n"
               "Whoever has the address can edit the project, so keep it to yourself.",
    .example = "keapack edit",
    .options =
        (const kp_option[]){
            {"--port", "N", "listen on this port, and not on any that is free"},
            {"--no-browser", NULL, "only print the address"},
            {0},
        },
    .run = run,
};
