#include "packager/cli/bases.h"
#include "packager/cli/cache_choice.h"
#include "packager/cli/console.h"
#include "packager/cli/pack_result.h"
#include "packager/explain/check.h"
#include "packager/ninja/plan.h"
#include "packager/plan/record.h"
#include "packager/ship/depfile.h"
#include "packager/ship/memo.h"

static bool find_live_ids(kp_cli *cli, kp_workspace *workspace, const kp_link *link,
                          kp_plan_request *request)
{
    if (request->sku->code) {
        request->symbols = kp_workspace_symbols(workspace, &cli->diag);
        return request->symbols &&
               kp_find_live_ids(link, &request->symbols->names, &request->live, &cli->diag);
    }
    if (!link->maps.count && !link->executables.count)
        return true;
    kp_fail(&cli->diag, request->sku->place, "SKU '%s' has `code = false`, but a link was given",
            request->sku->name);
    return kp_cure(&cli->diag, "leave out --map and --exe, or pack a SKU that has code");
}

/* A patch from --base stays clear of the SKU's whole pack. */
static const char *output_path(kp_cli *cli, const kp_plan_request *request)
{
    if (kp_has_option(cli, "-o"))
        return kp_option_value(cli, "-o");
    bool is_extra = kp_has_option(cli, "--base") && !request->sku->base.count;
    return kp_arena_format(&cli->arena, "%s/%s/%s%s.kea", cli->location.state, request->sku->name,
                           request->project->name, is_extra ? "-patch" : "");
}

static bool write_outputs(kp_cli *cli, const kp_ship_request *request, kp_shipment *shipment,
                          const kp_link *link, kp_record *record)
{
    const kp_plan *plan = request->plan;
    const char *depfile = kp_option_value(cli, "--depfile");
    if (!plan->graph.reached.count)
        kp_warn(&cli->diag, plan->sku->place, "SKU '%s' ships no asset at all", plan->sku->name);
    kp_warn_of_replacing(request, &cli->diag);
    kp_record_bases(record, &request->bases);
    bool shipped = kp_all_clear(cli) && kp_ship(shipment, request, &cli->diag);
    /* Over a budget, `why` and `report` are what finds something to cut. */
    return (shipped || shipment->packing.is_over_budget) &&
           kp_write_record(record, plan, &shipment->packing, &cli->diag) && shipped &&
           (!depfile ||
            kp_write_depfile(depfile, request->path, plan, link, &request->bases, &cli->diag));
}

/* A plan that fails on its gaps is recorded too, so that `audit` can list them. */
static bool check(kp_cli *cli, const kp_plan *plan, const kp_record *record)
{
    bool ok = kp_check_plan(plan, &cli->diag);
    if (kp_is_broken(plan))
        kp_write_record(record, plan, &(kp_packing){0}, &cli->diag);
    return ok;
}

static void remember(kp_cli *cli, const kp_memo *memo, const char *sku, const kp_shipment *shipment,
                     json_t *result)
{
    const char *others[] = {kp_arena_format(&cli->arena, KP_RECORD_PATH, cli->location.state, sku),
                            kp_arena_format(&cli->arena, KP_WEIGHTS_PATH, cli->location.state, sku),
                            kp_option_value(cli, "--depfile")};
    json_t *repeated = kp_repeated_pack_result(result);
    kp_keep_memo(memo, repeated, &shipment->files, &(kp_strings){others, others[2] ? 3 : 2},
                 &cli->diag);
    json_decref(repeated);
}

/* NULL on failure, and when the ledger says to start over. */
static json_t *pack(kp_cli *cli, kp_workspace *workspace, const kp_sku *sku, const kp_link *link,
                    const kp_memo *memo)
{
    kp_plan_request request = {.project = workspace->project,
                               .catalog = &workspace->catalog,
                               .sku = sku,
                               .modules = link->executables,
                               .ledger = kp_workspace_ledger(workspace),
                               .progress = kp_console_progress()};
    request.ledger->may_add = true;
    request.ledger->explains = kp_has_option(cli, "--explain");
    kp_record record = kp_begin_record(link, &cli->vars);
    kp_plan plan = {0};
    kp_ship_request shipping = {&plan, output_path(cli, &request), kp_option_values(cli, "--base"),
                                request.ledger, request.progress};
    kp_shipment shipment = {0};
    bool ok = (shipping.bases.count ||
               kp_find_bases(workspace, sku, &cli->arena, &shipping.bases, &cli->diag)) &&
              find_live_ids(cli, workspace, link, &request) &&
              kp_make_plan(&plan, &request, &cli->diag);
    free(request.live.items);
    ok = ok && !request.ledger->must_start_over && check(cli, &plan, &record) &&
         write_outputs(cli, &shipping, &shipment, link, &record);
    json_t *result = ok ? kp_pack_result(&shipping, &shipment) : NULL;
    /* Whether a base is still good depends on more than a memo covers. */
    if (ok && !shipping.bases.count)
        remember(cli, memo, sku->name, &shipment, result);
    kp_free_shipment(&shipment);
    kp_free_record(&record);
    kp_free_plan(&plan);
    return result;
}

/* Of all that can change the outcome, rather than how it is shown. */
static kp_digest digest_options(const kp_cli *cli)
{
    static const char *neutral[] = {"-j", "-C", "-B", "--json", "--explain"};
    kp_digest digest = {getenv(KP_STEP_VARIABLE) != NULL};
    KP_EACH (given, &cli->given) {
        if (kp_strings_have(&(kp_strings){neutral, KP_COUNT(neutral)}, given->name))
            continue;
        kp_digest_add_string(&digest, given->name);
        kp_digest_add_string(&digest, given->value ? given->value : "");
    }
    return digest;
}

static json_t *pack_unless_unchanged(kp_cli *cli, kp_workspace *workspace)
{
    const kp_sku *sku = kp_begin_workspace(cli, workspace)
                            ? kp_find_sku(workspace->project, cli->operands.items[0], &cli->diag)
                            : NULL;
    if (!sku)
        return NULL;
    kp_link link = {.maps = kp_option_values(cli, "--map"),
                    .executables = kp_option_values(cli, "--exe"),
                    .trust_map = kp_has_option(cli, "--trust-map"),
                    .allow_unstripped = sku->allow_unstripped};
    kp_memo memo;
    kp_begin_memo(&memo, workspace->project, &workspace->catalog, sku, &link, digest_options(cli),
                  &cli->diag);
    json_t *result = kp_recall_memo(&memo, &link, &cli->diag);
    if (!result && kp_complete_workspace(cli, workspace))
        result = pack(cli, workspace, sku, &link, &memo);
    kp_free_memo(&memo);
    return result;
}

/* What a failed run has scanned is kept too, so that trying again is quick. */
static void tidy_cache(kp_ledger *ledger, uint64_t limit)
{
    kp_diag ignored = {0};
    if (ledger->cache && kp_save_ledger(ledger, &ignored))
        kp_finish_cache_request(ledger->cache, limit, &ignored);
    kp_diag_free(&ignored);
}

static int run(kp_cli *cli)
{
    uint64_t limit;
    if (!kp_chosen_cache_limit(&limit, &cli->diag))
        return KP_EXIT_FAILED;
    kp_workspace workspace;
    json_t *result = pack_unless_unchanged(cli, &workspace);
    if (workspace.ledger.must_start_over) {
        kp_close_workspace(&workspace);
        kp_diag_free(&cli->diag);
        result = pack_unless_unchanged(cli, &workspace);
    }
    kp_print_diag(&cli->diag);
    if (result && kp_has_option(cli, "--explain"))
        kp_explain_work(result, &workspace.ledger, cli->json);
    tidy_cache(&workspace.ledger, limit);
    kp_close_workspace(&workspace);
    if (result)
        kp_print_pack_result(result, cli->json);
    return kp_exit_status(result);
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
            {"--base", "PACK", "write a patch for this pack, by default to NAME-patch.kea", true},
            {"--depfile", "FILE", "also list the inputs, for Make or Ninja"},
            {"--explain", NULL, "say why each asset is scanned or cooked"},
            {0},
        },
    .reports = true,
    .run = run,
};
