#include "base/text.h"
#include "packager/cli/console.h"
#include "packager/cli/workspace.h"
#include "packager/plan/bars.h"
#include "packager/store/search.h"
#include "packager/store/values.h"

static bool read_query(kp_cli *cli, kp_query *query)
{
    const char *type = kp_option_value(cli, "--type");
    query->type = type ? kp_type_named(type)->number : 0;
    if (type && !query->type)
        kp_wrong_use(cli, "there is no type '%s'", type);
    bool best = kp_has_option(cli, "--best");
    kp_strings tags = kp_option_values(cli, "--tag");
    KP_EACH (tag, &tags) {
        const char *equals = strchr(*tag, '=');
        const char *key = kp_arena_slice(&cli->arena, *tag, strcspn(*tag, "="));
        KP_PUSH(&query->tags, (kp_tag_spelling){key, equals ? equals + 1 : NULL});
        if (best && !equals)
            kp_wrong_use(cli, "with --best, '%s' needs a value: KEY=VALUE", key);
    }
    if (best && (cli->operands.count || !tags.count))
        kp_wrong_use(cli, "--best takes a game's query: at least one --tag, and no glob");
    KP_EACH (word, &cli->operands) {
        const char *clean = kp_clean_name(*word, &cli->arena), *text = clean ? clean : *word;
        const kp_glob *glob = kp_compile_glob(&cli->arena, text, KP_NOWHERE, &cli->diag);
        KP_PUSH(&query->names, (kp_selector){.text = text, .glob = glob});
    }
    return !cli->diag.errors;
}

static void warn_of_slip(const kp_catalog *catalog, const kp_tag_spelling *tag, kp_diag *diag)
{
    uint32_t key = kp_find_key(catalog, tag->key);
    kp_spelling near = {.word = key == KP_NONE ? tag->key : tag->value};
    if (key == KP_NONE) {
        kp_warn(diag, KP_NOWHERE, "there is no tag key '%s'", tag->key);
        KP_EACH (known, &catalog->keys)
            kp_consider(&near, known->name);
    } else if (tag->value && kp_find_tag(catalog, tag->key, tag->value) == KP_NONE) {
        kp_warn(diag, KP_NOWHERE, "the key '%s' has no value '%s'", tag->key, tag->value);
        KP_EACH (known, &catalog->keys.items[key].tags)
            kp_consider(&near, catalog->tags.items[*known].value);
    }
    if (near.best)
        kp_cure(diag, "did you mean '%s'?", near.best);
}

static json_t *asset_as_json(kp_workspace *workspace, uint32_t index, kp_diag *diag)
{
    kp_catalog *catalog = &workspace->catalog;
    const kp_asset *asset = &catalog->assets.items[index];
    json_t *tags = json_object();
    KP_EACH (tag, &asset->tags) {
        kp_tag_spelling held = kp_spelling_of(catalog, index, *tag);
        json_t *key = kp_json_text(held.key);
        if (!json_object_get(tags, json_string_value(key)))
            json_object_set_new(tags, json_string_value(key), json_array());
        json_array_append_new(json_object_get(tags, json_string_value(key)),
                              kp_json_text(held.value));
        json_decref(key);
    }
    bool has_record = kp_find_record(&workspace->store.assets, kp_asset_record(asset->name));
    return json_pack("{so so so so so so sb}", "name", kp_json_text(asset->name), "new_name",
                     kp_json_text(asset->new_name), "guid", kp_json_guid(asset->guid), "type",
                     kp_json_text(kea_type_name(kp_detect_type(catalog, index, diag))), "path",
                     kp_json_text(asset->path), "tags", tags, "record", has_record);
}

static bool search(kp_cli *cli, kp_workspace *workspace, kp_query *query)
{
    kp_catalog *catalog = &workspace->catalog;
    const char *sku = kp_option_value(cli, "--sku");
    const kp_sku *chosen = sku ? kp_find_sku(workspace->project, sku, &cli->diag) : NULL;
    if (sku && !chosen)
        return false;
    uint8_t *bars = chosen ? kp_find_bars(catalog, chosen, &cli->diag) : NULL;
    query->bars = bars;
    KP_EACH (tag, &query->tags)
        warn_of_slip(catalog, tag, &cli->diag);
    kp_indices found = {0};
    bool ok = kp_has_option(cli, "--best") ? kp_search_best(catalog, query, &found, &cli->diag)
                                           : kp_search(catalog, query, &found, &cli->diag);
    size_t printed = 0;
    KP_EACH (asset, &found)
        if (ok && cli->json)
            kp_print_json_item(&printed, asset_as_json(workspace, *asset, &cli->diag));
        else if (ok)
            kp_print_line("%s", catalog->assets.items[*asset].name);
    if (ok && cli->json)
        kp_end_json_list(printed);
    free(found.items);
    free(bars);
    return ok;
}

static int run(kp_cli *cli)
{
    kp_query query = {0};
    kp_workspace workspace;
    int status = read_query(cli, &query) ? KP_EXIT_FAILED : KP_EXIT_USAGE;
    if (status != KP_EXIT_USAGE && kp_open_for_reading(cli, &workspace)) {
        status = kp_exit_status(search(cli, &workspace, &query));
        kp_close_workspace(&workspace);
    }
    free(query.names.items);
    free(query.tags.items);
    return status;
}

static const kp_option options[] = {
    {"--type", "TYPE", "only assets of this type", false},
    {"--tag", "KEY[=VALUE]", "only assets with this key, or this value for it", true},
    {"--best", NULL, "those with the most of the tags, as kea_best_match gives them", false},
    {"--sku", "SKU", "pass over what this SKU bars", false},
    {0},
};

const kp_command kp_command_find = {
    .name = "find",
    .group = KP_EDITING,
    .operands = "[GLOB...]",
    .most = SIZE_MAX,
    .summary = "search the project's assets by name, type and tags",
    .details = "Prints one name a line. A glob matches pieces only if it has a '#'.",
    .example = "keapack find --best --tag code=01001 --tag side=front",
    .options = options,
    .reports = true,
    .run = run,
};
