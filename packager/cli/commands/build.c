#include "base/files.h"
#include "base/lock.h"
#include "base/output.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "packager/cli/command.h"
#include "packager/cli/console.h"
#include "packager/cli/farm_options.h"
#include "packager/cli/team.h"
#include "packager/cli/workspace.h"
#include "packager/ids/headers.h"
#include "packager/ninja/escape.h"
#include "packager/ninja/inputs.h"
#include "packager/ninja/products.h"

static bool is_wanted(const kp_cli *cli, const kp_sku *sku)
{
    return cli->operands.count == 0 || kp_strings_have(&cli->operands, sku->name);
}

static void want_bases(kp_cli *cli, const kp_project *project)
{
    for (size_t i = 0; i < cli->operands.count; i++) {
        const kp_sku *sku = kp_find_sku(project, cli->operands.items[i], &cli->diag);
        KP_EACH (base, &sku->base) {
            const kp_sku *other = kp_sku_of_base(&cli->arena, project, base);
            if (other && !kp_strings_have(&cli->operands, other->name))
                KP_PUSH(&cli->operands, other->name);
        }
    }
}

static bool check_names(kp_cli *cli, const kp_project *project)
{
    if (project->skus.count == 0) {
        kp_fail(&cli->diag, KP_IN(KP_PROJECT_FILE), "there is no SKU to build");
        return kp_cure(&cli->diag, "add one: sku \"master\" {}");
    }
    bool ok = true;
    KP_EACH (name, &cli->operands) {
        const kp_sku *sku = kp_find_sku(project, *name, &cli->diag);
        if (sku)
            *name = sku->name;
        ok &= sku != NULL;
    }
    if (ok)
        want_bases(cli, project);
    return ok;
}

static bool plan_steps(kp_cli *cli, kp_strings *words)
{
    const char *program = kp_own_path(&cli->arena);
    if (!program) {
        kp_fail(&cli->diag, KP_NOWHERE, "cannot find keapack's own executable for Ninja to run");
        return kp_cure(&cli->diag, "run it again, with /proc mounted");
    }
    KP_PUSH(words, program);
    if (kp_has_option(cli, "-B"))
        KP_PUSH(words, kp_arena_format(&cli->arena, "-B%s", cli->location.state));
    if (kp_has_option(cli, "-j"))
        KP_PUSH(words, kp_arena_format(&cli->arena, "-j%u", cli->jobs));
    KP_EACH (var, &cli->vars) {
        KP_PUSH(words, "-D");
        KP_PUSH(words, *var);
    }
    if (cli->strict)
        KP_PUSH(words, "--strict");
    return true;
}

static bool plan_packing(kp_cli *cli, kp_strings *words)
{
    if (kp_has_option(cli, "--explain"))
        KP_PUSH(words, "--explain");
    if (kp_has_option(cli, "--cook-twice"))
        KP_PUSH(words, "--cook-twice");
    kp_add_farm_words(cli, words);
    KP_EACH (word, words)
        if (!kp_check_ninja_word(*word, KP_NOWHERE, &cli->diag))
            return false;
    return true;
}

/* The other SKUs are in the file too, so that it stays the same whichever is asked for. One that
 * cannot be built here, say because its compiler is missing, is an error only if it is asked for.
 */
static bool plan_skus(kp_cli *cli, const kp_project *project, kp_build_plan *plan)
{
    KP_EACH (sku, &project->skus) {
        kp_diag ignored = {0};
        kp_sku_plan planned;
        bool wanted = is_wanted(cli, sku);
        kp_diag *diag = wanted ? &cli->diag : &ignored;
        if (kp_plan_sku(&cli->arena, project, sku, &planned, diag) &&
            kp_check_products(&cli->arena, &planned, diag))
            KP_PUSH(&plan->skus, planned);
        else if (wanted)
            return false;
        kp_diag_free(&ignored);
    }
    return true;
}

static bool plan_ids(kp_cli *cli, kp_workspace *workspace, kp_build_plan *plan)
{
    const kp_symbols *symbols = kp_workspace_symbols(workspace, &cli->diag);
    if (!symbols)
        return false;
    plan->shards = kp_shard_count(workspace->catalog.assets.count);
    plan->headers = kp_header_names(symbols, &cli->arena);
    return true;
}

static void add_targets(const kp_cli *cli, const kp_sku_plan *sku, kp_strings *words)
{
    if (!kp_has_option(cli, "--no-pack"))
        KP_PUSH(words, sku->pack);
    else if (sku->executable)
        KP_PUSH(words, sku->executable);
}

static bool run_ninja(kp_cli *cli, const char *ninja, const kp_build_plan *plan)
{
    kp_strings words = {0};
    KP_PUSH(&words, ninja);
    KP_PUSH(&words, kp_arena_format(&cli->arena, "-f%s", kp_ninja_file(&cli->arena, plan->state)));
    KP_PUSH(&words, kp_arena_format(&cli->arena, "-j%u", cli->jobs));
    size_t options = words.count;
    KP_EACH (sku, &plan->skus)
        if (is_wanted(cli, sku->sku))
            add_targets(cli, sku, &words);
    bool has_targets = words.count > options;
    KP_PUSH(&words, NULL);
    kp_print_diag(&cli->diag);
    int status = 0;
    bool ran = !has_targets || kp_run_program(words.items, &status, &cli->diag);
    free(words.items);
    if (!ran || status == 0)
        return ran;
    KP_EACH (sku, &plan->skus)
        if (is_wanted(cli, sku->sku))
            kp_explain_missing_codec(&cli->arena, sku, &cli->diag);
    return kp_fail(&cli->diag, KP_NOWHERE, "the build failed; see above");
}

static bool run_steps(kp_cli *cli, const char *ninja, const kp_build_plan *plan)
{
    kp_compile_inputs inputs = {.ninja = ninja, .state = plan->state};
    bool ok = kp_remove_stale_objects(&inputs, &cli->diag);
    if (ok) {
        kp_begin_team_steps(cli);
        bool built = run_ninja(cli, ninja, plan);
        kp_end_team_steps(cli);
        ok = kp_record_objects(&inputs, &cli->diag) && built;
    }
    kp_free_compile_inputs(&inputs);
    return ok;
}

static bool remove_old_products(kp_cli *cli, const kp_build_plan *plan)
{
    KP_EACH (sku, &plan->skus)
        if (is_wanted(cli, sku->sku) && !kp_remove_old_products(&cli->arena, sku, &cli->diag))
            return false;
    return true;
}

static uint64_t size_of(const char *path)
{
    kp_stamp stamp;
    return kp_look(path, &stamp) == KP_FILE ? stamp.size : 0;
}

static json_t *sku_json(const kp_sku_plan *sku)
{
    return json_pack("{s:o, s:o, s:I, s:o, s:o}", "sku", kp_json_text(sku->sku->name), "pack",
                     kp_json_text(sku->pack), "bytes", (json_int_t)size_of(sku->pack), "executable",
                     kp_json_text(sku->executable), "map", kp_json_text(sku->map));
}

static void add_row(kp_columns *rows, const kp_sku_plan *sku)
{
    kp_add_cell(rows, "%s", sku->sku->name);
    kp_add_cell(rows, "%s", sku->executable ? sku->executable : "(data only)");
    const char *kind = sku->sku->patch ? " (patch)" : " (add-on)";
    kp_add_cell(rows, "%s%s", sku->pack, sku->sku->base.count ? kind : "");
    kp_add_cell(rows, "%s", kp_format_size(size_of(sku->pack)).text);
}

static void print_results(const kp_cli *cli, const kp_build_plan *plan)
{
    kp_columns rows = {.alignment = "lllr"};
    size_t listed = 0;
    KP_EACH (sku, &plan->skus) {
        if (!is_wanted(cli, sku->sku))
            continue;
        if (cli->json)
            kp_print_json_item(&listed, sku_json(sku));
        else
            add_row(&rows, sku);
    }
    if (cli->json)
        kp_end_json_list(listed);
    else
        kp_print_columns(&rows);
}

static bool build(kp_cli *cli, const char *ninja)
{
    kp_workspace workspace;
    if (!kp_open_for_reading(cli, &workspace))
        return false;
    kp_build_plan plan = {.state = cli->location.state};
    bool ok = check_names(cli, workspace.project) && plan_steps(cli, &plan.keapack) &&
              plan_packing(cli, &plan.pack_options) && plan_ids(cli, &workspace, &plan) &&
              plan_skus(cli, workspace.project, &plan) && kp_all_clear(cli) &&
              kp_write_build_files(&plan, &cli->diag) && remove_old_products(cli, &plan) &&
              run_steps(cli, ninja, &plan);
    if (ok && !kp_has_option(cli, "--no-pack"))
        print_results(cli, &plan);
    free(plan.keapack.items);
    free(plan.pack_options.items);
    free(plan.skus.items);
    kp_close_workspace(&workspace);
    return ok;
}

static void say_waiting(void)
{
    kp_print_remark("waiting for another 'keapack build' in this project");
}

static int run(kp_cli *cli)
{
    /* Each pack step opens its own farm. This one finds what is amiss before anything compiles. */
    kp_farm farm;
    int status = kp_choose_farm(cli, &farm);
    if (status != KP_EXIT_OK)
        return status;
    kp_close_farm(&farm, false);
    const char *ninja = kp_find_ninja(&cli->arena, &cli->diag);
    const char *state = cli->location.state;
    if (!ninja || !kp_check_state_folder(state, &cli->diag))
        return KP_EXIT_FAILED;
    /* The project is read under the lock, as it may change during the wait. Where there is none,
     * reading it says so, and no folder is left behind. */
    if (kp_look(KP_PROJECT_FILE, NULL) == KP_ABSENT)
        return kp_exit_status(build(cli, ninja));
    kp_lock lock;
    if (!kp_make_folders(state, &cli->diag) ||
        !kp_take_lock(&lock, kp_path_join(&cli->arena, state, KP_BUILD_LOCK), say_waiting,
                      &cli->diag))
        return KP_EXIT_FAILED;
    bool ok = build(cli, ninja);
    kp_release_lock(&lock);
    return kp_exit_status(ok);
}

const kp_command kp_command_build = {
    .name = "build",
    .group = KP_BUILDING,
    .operands = "[SKU...]",
    .most = SIZE_MAX,
    .summary = "compile, link and pack the SKUs named, or all of them",
    .details = "Writes build/build.ninja and runs Ninja. Each SKU gets build/SKU/NAME, its\n"
               "map NAME.map and its pack NAME.kea, where NAME is the project's. The SKU's\n"
               "`cc` decides the target, and whether the program ends in .exe or .wasm.\n"
               "With -B DIR, all of this is in DIR instead of build/.",
    .example = "keapack build demo master",
    .options =
        (const kp_option[]){
            {"--no-pack", NULL, "only compile and link"},
            {"--explain", NULL, "say why each asset is scanned or cooked"},
            {"--cook-twice", NULL, "fail on a cooker that gives two different results"},
            KP_FARM_OPTIONS,
            {0},
        },
    .reports = true,
    .run = run,
};
