#include "packager/cli/console.h"
#include "packager/cli/farm_options.h"
#include "packager/cli/pack_options.h"
#include "packager/cli/pack_result.h"
#include "packager/cli/team.h"

static int run(kp_cli *cli)
{
    kp_workspace_options options;
    kp_pack_request request;
    kp_farm farm;
    int status = kp_choose_farm(cli, &farm);
    if (status != KP_EXIT_OK)
        return status;
    if (!kp_read_pack_options(cli, &options, &request))
        return KP_EXIT_FAILED;
    options.delegate = farm.remote ? &farm.delegate : NULL;
    kp_workspace workspace;
    kp_open_workspace(&workspace, &options);
    json_t *result = kp_pack_sku(&workspace, &request, &cli->diag);
    kp_job_name job;
    bool has_job = farm.only_writes && kp_name_written_job(&farm, &job, &cli->diag);
    kp_print_diag(&cli->diag);
    kp_finish_team_work(cli, workspace.runner, result != NULL);
    kp_close_farm(&farm, result != NULL);
    if (result && options.running.explains && !farm.only_writes)
        kp_explain_work(result, kp_work_of(workspace.runner), cli->json);
    kp_close_workspace(&workspace);
    if (has_job)
        kp_print_line("%s", job.text);
    if (cli->is_step || farm.only_writes)
        json_decref(result);
    else if (result)
        kp_print_pack_result(result, cli->json);
    return kp_exit_status(farm.only_writes ? has_job : result != NULL);
}

const kp_command kp_command_pack = {
    .name = "pack",
    .group = KP_BUILDING,
    .operands = "SKU",
    .fewest = 1,
    .most = 1,
    .summary = "pack one SKU from another build system's link",
    .details = "Give the executable, and every shared library or plug-in that uses IDs. A linker\n"
               "map is checked against them: the two must agree.",
    .example = "keapack pack demo --exe out/game --map out/game.map -o out/game.kea",
    .options =
        (const kp_option[]){
            KP_PACK_OPTIONS,
            KP_FARM_OPTIONS,
            {"--print-job", NULL, "leave the cooking to 'work', and print the job's name"},
            {0},
        },
    .reports = true,
    .run = run,
};
