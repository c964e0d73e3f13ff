#include "base/text.h"
#include "packager/cli/console.h"
#include "packager/cli/workspace.h"
#include "packager/explain/references.h"

static const char *const kind_names[] = {
    [KP_NEEDS] = "needs", [KP_WEAK] = "weak", [KP_NEEDS_ALL] = "needs_all", [KP_URL] = "url"};

static const char *const status_names[] = {[KP_TARGET_FOUND] = "found",
                                           [KP_TARGET_MISSING] = "missing",
                                           [KP_TARGET_WAIVED] = "allowed_missing",
                                           [KP_TARGET_OPTIONAL] = "allowed_missing",
                                           [KP_TARGET_URL] = "url"};

static const char *kind_of(kp_listed_reference listed)
{
    return listed.is_ingredient ? "ingredient" : kind_names[listed.kind];
}

static kp_indices assets_of(kp_target *target)
{
    return target->asset == KP_NONE ? target->members : (kp_indices){&target->asset, 1};
}

static const char *status_of(const kp_listed_reference *listed)
{
    if (listed->addon && listed->target.status != KP_TARGET_MISSING)
        return "in_base";
    return listed->target.wrong_case ? "wrong_case" : status_names[listed->target.status];
}

static json_t *reference_json(const kp_catalog *catalog, kp_listed_reference listed)
{
    kp_indices assets = assets_of(&listed.target);
    json_t *names = json_array();
    KP_EACH (asset, &assets)
        json_array_append_new(names, kp_json_text(catalog->assets.items[*asset].name));
    return json_pack("{ss so so so ss so so so}", "kind", kind_of(listed), "written",
                     kp_json_text(listed.target.written), "file", kp_json_text(listed.place.file),
                     "line", kp_json_line(listed.place), "status", status_of(&listed), "assets",
                     names, "cause", kp_json_text(listed.absence.cause), "fix",
                     kp_json_text(listed.absence.cure));
}

static void print_reference(const kp_catalog *catalog, kp_listed_reference listed, kp_arena *arena)
{
    kp_indices assets = assets_of(&listed.target);
    const char *line = listed.place.line ? kp_arena_format(arena, ":%u", listed.place.line) : "";
    const char *start = kp_arena_format(arena, "%s%s: %s %s", listed.place.file, line,
                                        kind_of(listed), listed.target.written);
    if (listed.addon)
        kp_print_line("%s%s: %s %s -> the base of SKU '%s'", listed.place.file, line,
                      kind_of(listed), listed.in_base, listed.addon);
    KP_EACH (asset, &assets)
        kp_print_line("%s -> %s%s", start, catalog->assets.items[*asset].name,
                      listed.target.wrong_case ? " (in another letter case)" : "");
    if (listed.absence.cause) {
        kp_print_line("%s -> missing: it %s", start, listed.absence.cause);
        kp_print_line("  fix: %s", listed.absence.cure);
    } else if (!assets.count && !listed.addon) {
        kp_print_line("%s -> %s", start,
                      listed.kind == KP_URL ? "never packed" : "nothing, which is allowed");
    }
}

static void print_references(kp_cli *cli, const kp_catalog *catalog, const kp_reference_list *list)
{
    const char *path = cli->operands.items[0];
    size_t printed = 0, missing = 0;
    KP_EACH (listed, &list->references) {
        missing += listed->target.status == KP_TARGET_MISSING;
        if (cli->json)
            kp_print_json_item(&printed, reference_json(catalog, *listed));
        else
            print_reference(catalog, *listed, &cli->arena);
    }
    if (cli->json)
        kp_end_json_list(printed);
    else if (list->lacks_output)
        kp_print_remark("note: to cook %s and see what its output refers to, give --sku", path);
    else if (!list->references.count)
        kp_print_remark("note: no rule, footer or scanner finds a reference in %s", path);
    if (missing)
        kp_warn(&cli->diag, KP_NOWHERE, "%zu missing reference%s would fail a SKU that ships %s",
                missing, kp_plural(missing), path);
}

static int run(kp_cli *cli)
{
    kp_workspace workspace;
    if (!kp_open_for_reading(cli, &workspace))
        return KP_EXIT_FAILED;
    const char *name = kp_option_value(cli, "--sku");
    const kp_sku *sku = name ? kp_find_sku(workspace.project, name, &cli->diag) : NULL;
    kp_reference_list list = {0};
    bool ok =
        (sku || !name) && kp_list_references(&list, &workspace.catalog, sku, &workspace.toolbox,
                                             cli->operands.items[0], &cli->diag);
    if (ok)
        print_references(cli, &workspace.catalog, &list);
    kp_free_reference_list(&list);
    kp_close_workspace(&workspace);
    return kp_exit_status(ok && kp_all_clear(cli));
}

static const kp_option options[] = {
    {"--sku", "SKU", "run this SKU's cookers on the file, and list what the output names", false},
    {0},
};

const kp_command kp_command_deps = {
    .name = "deps",
    .group = KP_EXPLAINING,
    .operands = "FILE",
    .fewest = 1,
    .most = 1,
    .summary = "show what a file refers to, and what each reference resolves to",
    .details = "FILE is an asset's path or its name, or any file that has a footer of its own.\n"
               "Nothing needs to be built first.",
    .example = "keapack deps assets/maps/town.tmx",
    .options = options,
    .reports = true,
    .run = run,
};
