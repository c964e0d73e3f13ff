#include "packager/cli/bases.h"
#include "packager/cli/console.h"
#include "packager/cli/pack_result.h"
#include "packager/plan/depfile.h"
#include "packager/plan/record.h"

static bool find_live_ids(kp_cli *cli, kp_workspace *workspace, const kp_link *link, kp_plan *plan)
{
    if (plan->sku->code) {
        plan->symbols = kp_workspace_symbols(workspace, &cli->diag);
        return plan->symbols && kp_witness(link, &plan->symbols->names, &plan->live, &cli->diag);
    }
    if (!link->maps.count && !link->executables.count)
        return true;
    kp_fail(&cli->diag, plan->sku->place, "SKU '%s' has `code = false`, but a link was given",
            plan->sku->name);
    return kp_cure(&cli->diag, "leave out --map and --exe, or pack a SKU that has code");
}

/* A patch from --base stays clear of the SKU's whole pack. */
static const char *output_path(kp_cli *cli, const kp_plan *plan)
{
    if (kp_has_option(cli, "-o"))
        return kp_option_value(cli, "-o");
    bool is_extra = kp_has_option(cli, "--base") && !plan->sku->base.count;
    return kp_arena_format(&cli->arena, KP_BUILD_FOLDER "/%s/%s%s.kea", plan->sku->name,
                           plan->project->name, is_extra ? "-patch" : "");
}

static bool write_outputs(kp_cli *cli, kp_shipment *shipment, const kp_link *link,
                          const kp_record *record)
{
    const kp_plan *plan = shipment->plan;
    const char *depfile = kp_option_value(cli, "--depfile");
    if (!plan->graph.reached.count)
        kp_warn(&cli->diag, plan->sku->place, "SKU '%s' ships no asset at all", plan->sku->name);
    kp_review_shipment(shipment, &cli->diag);
    return kp_all_clear(cli) && kp_ship(shipment, &cli->diag) &&
           kp_write_record(record, plan, &cli->diag) &&
           (!depfile ||
            kp_write_depfile(depfile, shipment->path, plan, link, &shipment->bases, &cli->diag));
}

/* A plan that fails on its gaps is recorded too, so that `audit` can list them. */
static bool check(kp_cli *cli, kp_plan *plan, const kp_record *record)
{
    bool ok = kp_check_plan(plan, &cli->diag);
    if (kp_is_broken(plan))
        kp_write_record(record, plan, &cli->diag);
    return ok;
}

/* NULL on failure. */
static json_t *pack(kp_cli *cli, kp_workspace *workspace, const kp_sku *sku)
{
    kp_link link = {.maps = kp_option_values(cli, "--map"),
                    .executables = kp_option_values(cli, "--exe"),
                    .trust_map = kp_has_option(cli, "--trust-map"),
                    .allow_unstripped = sku->allow_unstripped};
    kp_plan plan = {.project = workspace->project,
                    .catalog = &workspace->catalog,
                    .sku = sku,
                    .modules = link.executables,
                    .ledger = kp_workspace_ledger(workspace),
                    .progress = kp_console_progress()};
    plan.ledger->may_add = true;
    kp_record record = kp_begin_record(&link, &cli->vars);
    kp_shipment shipment = {&plan, output_path(cli, &plan), cli->jobs,
                            kp_option_values(cli, "--base")};
    bool ok = (shipment.bases.count ||
               kp_find_bases(workspace, sku, &cli->arena, &shipment.bases, &cli->diag)) &&
              find_live_ids(cli, workspace, &link, &plan) && kp_make_plan(&plan, &cli->diag) &&
              check(cli, &plan, &record) && write_outputs(cli, &shipment, &link, &record);
    json_t *result = ok ? kp_pack_result(&shipment) : NULL;
    kp_free_shipment(&shipment);
    kp_free_record(&record);
    kp_free_plan(&plan);
    return result;
}

static int run(kp_cli *cli)
{
    kp_workspace workspace;
    if (!kp_open_workspace(cli, &workspace))
        return KP_EXIT_FAILED;
    const kp_sku *sku = kp_find_sku(workspace.project, cli->operands.items[0], &cli->diag);
    json_t *result = sku ? pack(cli, &workspace, sku) : NULL;
    kp_close_workspace(&workspace);
    if (!result)
        return KP_EXIT_FAILED;
    kp_print_diag(&cli->diag);
    kp_print_pack_result(result, cli->json);
    return KP_EXIT_OK;
}

const kp_command kp_command_pack = {
    .name = "pack",
    .group = KP_BUILDING,
    .operands = "SKU",
    .fewest = 1,
    .most = 1,
    .summary = "pack one SKU from another build system's link",
    .details = "Give the executable, and every shared library or plug-in that uses IDs. A linker\n"
               "map is a second witness: the two must agree.",
    .example = "keapack pack demo --exe out/game --map out/game.map -o out/game.kea",
    .options =
        (const kp_option[]){
            {"--exe", "FILE", "an executable, shared library or plug-in", true},
            {"--map", "FILE", "a linker map; - is standard input", true},
            {"--trust-map", NULL, "do without --exe, at the risk of an old map"},
            {"-o", "FILE", "the pack to write (default: build/SKU/NAME.kea)"},
            {"--base", "PACK", "write a patch for it (default: NAME-patch.kea)", true},
            {"--depfile", "FILE", "also list the inputs, for Make or Ninja"},
            {0},
        },
    .reports = true,
    .run = run,
};
