#include "packager/catalog/similar.h"
#include "packager/cli/console.h"
#include "packager/cli/workspace.h"
#include "packager/plan/bars.h"
#include "packager/plan/trail.h"

static uint32_t find_asset(kp_cli *cli, const kp_catalog *catalog, const char *name)
{
    uint32_t asset = kp_find_asset(catalog, name);
    if (asset != KP_NONE)
        return asset;
    kp_fail(&cli->diag, KP_NOWHERE, "there is no asset '%s'", name);
    kp_guesser guesser = {.catalog = catalog};
    const char *similar = kp_similar_name(&guesser, name);
    if (similar)
        kp_cure(&cli->diag, "did you mean '%s'?", similar);
    kp_free_guesser(&guesser);
    return KP_NONE;
}

static json_t *trail_json(const kp_trail *trail)
{
    static const char *const kinds[] = {[KP_STEP_CODE] = "code",
                                        [KP_STEP_ID] = "id",
                                        [KP_STEP_KEEP] = "keep",
                                        [KP_STEP_ASSET] = "asset"};
    json_t *steps = json_array();
    KP_EACH (step, &trail->steps)
        json_array_append_new(
            steps,
            json_pack("{ss so so so}", "kind", kinds[step->kind], "name", kp_json_text(step->name),
                      "file", kp_json_text(step->place.file), "line",
                      step->place.line ? json_integer(step->place.line) : json_null()));
    return steps;
}

static void explain(kp_cli *cli, kp_plan *plan, uint32_t asset)
{
    const char *name = plan->catalog->assets.items[asset].name, *sku = plan->sku->name;
    const char *bar = plan->bars[asset] ? kp_describe_bar(plan, asset, &cli->diag) : NULL;
    kp_trail trail = {0};
    if (kp_ships(plan, asset))
        kp_trail_to_asset(plan, asset, SIZE_MAX, &trail);
    if (cli->json) {
        kp_print_json(json_pack("{so so sb so so so}", "sku", kp_json_text(sku), "name",
                                kp_json_text(name), "ships", kp_ships(plan, asset), "chain",
                                trail_json(&trail), "advice", kp_json_text(trail.advice),
                                "barred_by", kp_json_text(bar)));
    } else if (kp_ships(plan, asset)) {
        kp_strings lines = kp_word_trail(plan, &trail);
        KP_EACH (line, &lines)
            kp_print_line("%s", *line);
        if (trail.advice)
            kp_print_remark("note: %s", trail.advice);
    } else {
        kp_print_line("%s does not ship in %s: %s%s", name, sku,
                      bar ? "it is barred by " : "nothing that ships needs it", bar ? bar : "");
    }
    free(trail.steps.items);
}

static int run(kp_cli *cli)
{
    kp_workspace workspace;
    if (!kp_open_workspace(cli, &workspace))
        return KP_EXIT_FAILED;
    const kp_sku *sku = kp_find_sku(workspace.project, cli->operands.items[0], &cli->diag);
    uint32_t asset = find_asset(cli, &workspace.catalog, cli->operands.items[1]);
    kp_plan plan = {0};
    bool ok = sku && asset != KP_NONE && kp_recall_plan(&workspace, sku, &plan, &cli->diag);
    if (ok)
        explain(cli, &plan, asset);
    kp_free_plan(&plan);
    kp_close_workspace(&workspace);
    return kp_exit_status(ok);
}

const kp_command kp_command_why = {
    .name = "why",
    .group = KP_EXPLAINING,
    .operands = "SKU ASSET",
    .fewest = 2,
    .most = 2,
    .summary = "show what makes an asset ship, or what keeps it out",
    .details = "Prints the shortest chain from main, or from a line of Lua, to the asset. The SKU\n"
               "must have been packed, and nothing that went into it changed since.",
    .example = "keapack why demo sprites/hero.png",
    .reports = true,
    .run = run,
};
