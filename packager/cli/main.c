#include "base/output.h"
#include "base/process.h"
#include "base/text.h"
#include "packager/cli/command.h"
#include "packager/cli/complete.h"
#include "packager/cli/console.h"
#include "packager/cli/state_folder.h"
#include "packager/ninja/link_step.h"
#include "packager/ninja/plan.h"

static void exit_out_of_memory(void)
{
    kp_remove_unfinished_file();
    fputs("keapack: error: out of memory\n", stderr);
    _Exit(KP_EXIT_FAILED);
}

static int run(kp_cli *cli, int count, char **arguments)
{
    if (count > 1 && kp_equal(arguments[1], KP_COMPLETE_OPTION)) {
        kp_print_completions((size_t)count - 2, arguments + 2);
        return KP_EXIT_OK;
    }
    if (count > 1 && kp_equal(arguments[1], KP_LINK_OPTION))
        return kp_exit_status(kp_run_link_step((size_t)count - 2, arguments + 2, &cli->diag));
    cli->is_step = count > 1 && kp_equal(arguments[1], KP_STEP_OPTION);
    if (!kp_parse_arguments(cli, count - cli->is_step, arguments + cli->is_step))
        return KP_EXIT_USAGE;
    if (kp_has_option(cli, "--help")) {
        kp_print_help(cli->command);
        return KP_EXIT_OK;
    }
    if (kp_has_option(cli, "--version")) {
        puts("keapack " KP_VERSION);
        return KP_EXIT_OK;
    }
    const char *folder = kp_option_value(cli, "-C");
    if ((folder && !kp_change_folder(folder, &cli->diag)) || !kp_choose_state_folder(cli))
        return KP_EXIT_FAILED;
    int status = cli->command->run(cli);
    if (fflush(stdout) != 0 || ferror(stdout))
        kp_fail_errno(&cli->diag, "standard output", "write");
    return status == KP_EXIT_OK ? kp_exit_status(kp_all_clear(cli)) : status;
}

int main(int count, char **arguments)
{
    kp_on_out_of_memory(exit_out_of_memory);
    kp_set_up_process();
    kp_cli cli = {.location = KP_HERE};
    int status = run(&cli, count, arguments);
    kp_print_diag(&cli.diag);
    free(cli.operands.items);
    free(cli.given.items);
    kp_arena_free(&cli.arena);
    return status;
}
