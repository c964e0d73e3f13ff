#include "base/path.h"
#include "packager/catalog/similar.h"
#include "packager/cli/verdict.h"
#include "packager/cli/workspace.h"
#include "packager/ids/identify.h"
#include "packager/plan/bars.h"

#include <string.h>

static uint32_t find_by_path(kp_cli *cli, const kp_catalog *catalog, const char *path)
{
    uint32_t asset = kp_asset_at(catalog, path);
    /* The shell completed it before -C took effect. */
    const char *start = getenv("PWD");
    if (asset == KP_NONE && start && kp_has_option(cli, "-C"))
        asset = kp_asset_at(catalog, kp_path_join(&cli->arena, start, path));
    return asset;
}

/* `guids` are all that `typed` could stand for, and no asset has one of them. */
static void report_unknown(const kp_plan *plan, const char *typed, const kp_guids *guids,
                           kp_diag *diag)
{
    kp_fail(diag, KP_NOWHERE, "there is no asset '%s'", typed);
    KP_EACH (gap, &plan->gaps)
        KP_EACH (guid, guids)
            if (gap->guid == *guid && gap->from != KP_NONE)
                kp_detail(diag, "%s needs '%s', which `allow_missing` lets be absent",
                          plan->catalog->assets.items[gap->from].name, gap->written);
    kp_id id;
    kp_guesser guesser = {.catalog = plan->catalog};
    const char *similar = kp_similar_name(&guesser, typed);
    kp_file_kind kind = kp_look(typed, NULL);
    if (kind == KP_FILE)
        kp_set_cure(diag, "that file is outside the asset folders, or is ignored");
    else if (kind == KP_FOLDER)
        kp_set_cure(diag, "that is a folder; name one file");
    else if (plan->symbols && kp_find_symbol(plan->symbols, typed, &id))
        kp_set_cure(diag, "that ID stands for a set of assets; name one of them");
    else if (similar)
        kp_set_cure(diag, "did you mean '%s'?", similar);
    kp_free_guesser(&guesser);
}

static uint32_t find_asset(kp_cli *cli, kp_workspace *workspace, const kp_plan *plan)
{
    const kp_catalog *catalog = plan->catalog;
    const char *typed = cli->operands.items[1];
    uint32_t asset = kp_asset_named(catalog, typed);
    if (asset == KP_NONE)
        asset = find_by_path(cli, catalog, typed);
    if (asset != KP_NONE)
        return asset;
    kp_guids guids = {0};
    kp_diag unheard = {0};
    if (!strchr(typed, '/'))
        kp_guids_in(kp_workspace_symbols(workspace, &unheard), typed, &guids);
    KP_PUSH(&guids, kea_name_guid(typed));
    KP_EACH (guid, &guids)
        if (asset == KP_NONE)
            asset = kp_table_get(&catalog->asset_by_guid, *guid);
    if (asset == KP_NONE)
        report_unknown(plan, typed, &guids, &cli->diag);
    kp_diag_free(&unheard);
    free(guids.items);
    return asset;
}

static void ask_other_skus(kp_workspace *workspace, kp_verdict *verdict)
{
    KP_EACH (sku, &workspace->project->skus) {
        if (sku == verdict->plan->sku)
            continue;
        kp_plan plan;
        kp_diag unheard = {0};
        if (!kp_recall_plan(workspace, sku, &plan, &unheard))
            KP_PUSH(&verdict->unknown, sku->name);
        else if (kp_ships(&plan, verdict->asset))
            KP_PUSH(&verdict->shipped_by, sku->name);
        kp_free_plan(&plan);
        kp_diag_free(&unheard);
    }
}

static void explain(kp_cli *cli, kp_workspace *workspace, kp_plan *plan, uint32_t asset)
{
    kp_verdict verdict = {plan, asset};
    if (kp_ships(plan, asset)) {
        kp_trail_to_asset(plan, asset, SIZE_MAX, &verdict.trail);
        verdict.retained = kp_find_retained(plan);
        verdict.levers = kp_find_levers(plan, &verdict.retained, asset);
        if (kp_has_option(cli, "--all"))
            verdict.all = kp_all_trails(plan, &verdict.retained, asset);
    } else {
        verdict.bar = plan->bars[asset] ? kp_describe_bar(plan, asset, &cli->diag) : NULL;
        verdict.mentions = kp_find_mentions(plan, asset);
        ask_other_skus(workspace, &verdict);
    }
    (cli->json ? kp_print_verdict_json : kp_print_verdict)(&verdict);
    free(verdict.trail.steps.items);
    kp_free_retained(&verdict.retained);
    free(verdict.levers.items);
    kp_free_mentions(&verdict.mentions);
    free(verdict.shipped_by.items);
    free(verdict.unknown.items);
}

static int run(kp_cli *cli)
{
    kp_workspace workspace;
    if (!kp_open_workspace(cli, &workspace))
        return KP_EXIT_FAILED;
    const kp_sku *sku = kp_find_sku(workspace.project, cli->operands.items[0], &cli->diag);
    kp_plan plan = {0};
    uint32_t asset = KP_NONE;
    if (sku && kp_recall_plan(&workspace, sku, &plan, &cli->diag))
        asset = find_asset(cli, &workspace, &plan);
    if (asset != KP_NONE)
        explain(cli, &workspace, &plan, asset);
    kp_free_plan(&plan);
    kp_close_workspace(&workspace);
    return kp_exit_status(asset != KP_NONE);
}

const kp_command kp_command_why = {
    .name = "why",
    .group = KP_EXPLAINING,
    .operands = "SKU ASSET",
    .fewest = 2,
    .most = 2,
    .summary = "show what makes an asset ship, or what keeps it out",
    .details =
        "Prints the shortest chain from main, or from a line of Lua, to the asset, and what\n"
        "would go with it. ASSET is a name, a path, an ID's symbol or a GUID. The SKU must\n"
        "have been packed, and nothing that went into it changed since.",
    .example = "keapack why demo sprites/hero.png",
    .options =
        (const kp_option[]){
            {"--all", NULL, "a chain from every root that holds it"},
            {0},
        },
    .reports = true,
    .run = run,
};
