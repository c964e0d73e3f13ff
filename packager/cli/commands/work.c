#include "base/child.h"
#include "base/path.h"
#include "base/stop.h"
#include "base/text.h"
#include "packager/cli/command.h"
#include "packager/cli/console.h"
#include "packager/farm/farm.h"
#include "packager/farm/task.h"

#include <inttypes.h>

/* Task 0 is the same as task N, so a scheduler may count from either 0 or 1. */
static bool parse_task(const char *text, kp_task_id *id)
{
    char *end;
    unsigned long number = strtoul(text, &end, 10);
    if (!kp_is_digit(text[0]) || end[0] != '/' || !kp_is_digit(end[1]))
        return false;
    unsigned long count = strtoul(end + 1, &end, 10);
    if (*end || !count || count > KP_MOST_TASKS || number > count)
        return false;
    id->count = (unsigned)count;
    id->index = (unsigned)(number ? number : count) - 1;
    return true;
}

static const char *choose_folder(kp_cli *cli)
{
    const char *named = getenv("TMPDIR");
    return named && named[0] ? kp_path_from_system(&cli->arena, named)
                             : kp_temporary_folder(&cli->arena);
}

static int run(kp_cli *cli)
{
    kp_task_options options = {
        .folder = choose_folder(cli), .jobs = cli->jobs, .progress = kp_console_progress()};
    const char *job = cli->operands.items[0], *task = kp_option_value(cli, "--task");
    if (!kp_parse_job_name(job, &options.id.job))
        return kp_wrong_use(cli, "'%s' is not the name of a job, as 'pack --print-job' gives it",
                            job);
    if (!parse_task(task ? task : "1/1", &options.id))
        return kp_wrong_use(cli, "--task takes I/N, with I at most N and N at most %d, not '%s'",
                            KP_MOST_TASKS, task);
    if (!kp_read_remote_settings(&cli->arena, &options.remote, &cli->diag) ||
        !kp_check_farm_cache(options.remote, &cli->diag))
        return KP_EXIT_FAILED;
    uint64_t done;
    options.progress.cancelled = kp_catch_stop();
    bool ok = kp_do_task(&options, &done, &cli->diag);
    kp_release_stop();
    if (ok)
        kp_print_line("%" PRIu64 " result%s in the team's cache", done, kp_plural(done));
    return kp_exit_status(ok);
}

const kp_command kp_command_work = {
    .name = "work",
    .group = KP_BUILDING,
    .operands = "JOB",
    .fewest = 1,
    .most = 1,
    .summary = "run one task's share of a farm's cookers",
    .details = "It takes the job from the team's cache, and puts the results there. It needs\n"
               "KEAPACK_REMOTE and the cookers' programs, but no project. --farm slurm runs it\n"
               "for you. For another scheduler, 'keapack pack --print-job' writes a job.",
    .example = "keapack work 5f1c0e7a9b3d4c2e8a6f0b1d3c5e7a90 --task 3/8",
    .options =
        (const kp_option[]){
            {"--task", "I/N", "do share I of N (default: 1/1)"},
            {0},
        },
    .run = run,
};
