#include "base/text.h"
#include "packager/cli/console.h"
#include "packager/cli/workspace.h"
#include "packager/plan/contents.h"
#include "packager/plan/depfile.h"
#include "packager/plan/record.h"
#include "packager/ship/ship.h"

#include <inttypes.h>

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

static json_t *holes_as_json(const kp_plan *plan)
{
    json_t *holes = json_array();
    KP_EACH (gap, &plan->gaps) {
        const char *from =
            gap->from == KP_NONE ? NULL : plan->catalog->assets.items[gap->from].name;
        json_array_append_new(
            holes,
            json_pack("{so ss so}", "name", kp_json_text(gap->name ? gap->name : gap->written),
                      "reason", gap->kind == KP_GAP_OMITTED ? "omit" : "allow_missing", "from",
                      kp_json_text(from)));
    }
    return holes;
}

static void list_holes(const kp_plan *plan)
{
    enum { MOST_LISTED = 10 };
    for (size_t i = 0; i < plan->gaps.count && i < MOST_LISTED; i++) {
        const kp_gap *gap = &plan->gaps.items[i];
        const char *root = gap->root.live ? "the code" : "keep";
        kp_print_line("  hole (%s): %s, named by %s",
                      gap->kind == KP_GAP_OMITTED ? "omit" : "allow_missing", gap->written,
                      gap->from == KP_NONE ? root : plan->catalog->assets.items[gap->from].name);
    }
    if (plan->gaps.count > MOST_LISTED)
        kp_print_line("  and %zu more; --json lists them all", plan->gaps.count - MOST_LISTED);
}

static void print_result(kp_cli *cli, const kp_plan *plan, const kp_pack_file *file)
{
    const char *path = file->path;
    kp_plan_totals totals = kp_total_plan(plan);
    kp_print_diag(&cli->diag);
    if (cli->json) {
        kp_print_json(json_pack(
            "{so so sb sI sI sI sI sI so}", "sku", kp_json_text(plan->sku->name), "path",
            kp_json_text(path), "changed", file->changed, "assets", (json_int_t)totals.assets,
            "source_bytes", (json_int_t)totals.bytes, "pack_bytes", (json_int_t)file->draft.size,
            "left_out_assets", (json_int_t)totals.left_out_assets, "left_out_bytes",
            (json_int_t)totals.left_out_bytes, "holes", holes_as_json(plan)));
        return;
    }
    kp_print_line("%s: %" PRIu64 " asset%s, %s; left out %" PRIu64 " (%s)%s", path, totals.assets,
                  kp_plural(totals.assets), kp_format_size(file->draft.size).text,
                  totals.left_out_assets, kp_format_size(totals.left_out_bytes).text,
                  file->changed ? "" : "; unchanged");
    list_holes(plan);
}

static bool write_outputs(kp_cli *cli, kp_plan *plan, const kp_link *link, kp_record *record)
{
    const kp_sku *sku = plan->sku;
    const char *path = kp_option_value(cli, "-o"), *depfile = kp_option_value(cli, "--depfile");
    if (!path)
        path = kp_arena_format(&cli->arena, KP_BUILD_FOLDER "/%s/%s.kea", sku->name,
                               plan->project->name);
    if (!plan->graph.reached.count)
        kp_warn(&cli->diag, sku->place, "SKU '%s' ships no asset at all", sku->name);
    kp_shipment shipment = {plan, path, cli->jobs};
    bool ok = kp_all_clear(cli) && kp_ship(&shipment, &cli->diag) &&
              kp_write_record(record, plan, &cli->diag) &&
              (!depfile || kp_write_depfile(depfile, path, plan, link, &cli->diag));
    if (ok)
        print_result(cli, plan, &shipment.files.items[0]);
    kp_free_pack_files(&shipment.files);
    return ok;
}

/* A plan that fails on its gaps is recorded too, so that `audit` can list them. */
static bool check(kp_cli *cli, kp_plan *plan, const kp_record *record)
{
    bool ok = kp_check_plan(plan, &cli->diag);
    if (kp_is_broken(plan))
        kp_write_record(record, plan, &cli->diag);
    return ok;
}

static bool pack(kp_cli *cli, kp_workspace *workspace, const kp_sku *sku)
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
    bool ok = find_live_ids(cli, workspace, &link, &plan) && kp_make_plan(&plan, &cli->diag) &&
              check(cli, &plan, &record) && write_outputs(cli, &plan, &link, &record);
    kp_free_record(&record);
    kp_free_plan(&plan);
    return ok;
}

static int run(kp_cli *cli)
{
    kp_workspace workspace;
    if (!kp_open_workspace(cli, &workspace))
        return KP_EXIT_FAILED;
    const kp_sku *sku = kp_find_sku(workspace.project, cli->operands.items[0], &cli->diag);
    bool ok = sku && pack(cli, &workspace, sku);
    kp_close_workspace(&workspace);
    return kp_exit_status(ok);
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
            {"--depfile", "FILE", "also list the inputs, for Make or Ninja"},
            {0},
        },
    .reports = true,
    .run = run,
};
