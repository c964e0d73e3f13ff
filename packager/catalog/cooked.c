/* The catalog's part in cooking: which assets may have a cooker, and what they are then called. */
#include "base/path.h"
#include "base/text.h"
#include "packager/catalog/finder.h"
#include "packager/catalog/select.h"
#include "packager/catalog/stages.h"

bool kp_check_cooked_types(const kp_catalog *catalog, kp_diag *diag)
{
    KP_EACH (asset, &catalog->assets) {
        const kp_asset_type *type = kp_type_of(asset->type);
        if (!asset->cook || (!type->piece_type && !type->import))
            continue;
        kp_fail(diag, asset->cook->items->place, "'%s' cannot have a cooker, since it is a %s",
                asset->name, type->name);
        kp_detail(diag, "the pieces of sheets and maps have IDs, before anything is cooked");
        return kp_cure(diag, "give it `cook = false`; to compress pieces, cook their `atlas`");
    }
    return true;
}

/* The extension of the last cooker that has `rename`, or NULL. No SKU has a say in a name. */
static const char *new_extension(const kp_project *project, const kp_asset *asset)
{
    const char *extension = NULL;
    KP_EACH (step, asset->cook) {
        const kp_cooker *cooker = kp_find_cooker(project, step->name);
        if (cooker && cooker->rename)
            extension = cooker->ext;
    }
    return extension;
}

static bool rename_asset(kp_catalog *catalog, uint32_t index, const char *extension, kp_diag *diag)
{
    kp_asset *asset = &catalog->assets.items[index];
    size_t stem = (size_t)(kp_path_extension(asset->name) - asset->name);
    const char *name = kp_arena_join(&catalog->arena, asset->name, stem, extension);
    uint32_t owner = kp_table_add(&catalog->asset_by_guid, kea_name_guid(name), index);
    if (owner != index) {
        kp_fail(diag, asset->cook->items->place, "'%s' would be renamed '%s', which is taken by %s",
                asset->name, name, catalog->assets.items[owner].path);
        return kp_cure(diag, "remove or rename that file, or add it to the project's `ignore`");
    }
    if (strlen(name) > KP_LONGEST_NAME)
        return kp_fail(diag, KP_IN(asset->path), "its new name is past the limit of %d bytes",
                       KP_LONGEST_NAME);
    asset->new_name = name;
    asset->guid = kea_name_guid(name);
    catalog->has_renames = true;
    return true;
}

/* Rules come before renaming, and an asset that goes without a tag may slip past a bar. */
static void warn_of_missed_tags(const kp_catalog *catalog, const kp_rule *rule, kp_diag *diag)
{
    bool gives_tags = rule->tags.count || rule->has_tag_function;
    KP_EACH (selector, &rule->selection)
        gives_tags |= selector->glob && selector->glob->capture_count;
    if (!gives_tags || rule->stored)
        return;
    kp_indices picked = {0};
    kp_select(catalog, &rule->selection, &picked, diag);
    KP_EACH (index, &picked) {
        const kp_asset *asset = &catalog->assets.items[*index];
        if (!asset->new_name || kp_picks_file(catalog, &rule->selection, *index, asset->name, diag))
            continue;
        kp_warn(diag, rule->place, "this `import` gives no tags to '%s', whose file is '%s'",
                asset->new_name, asset->name);
        kp_cure(diag, "select it by its file's name, or take it back with '!'");
        break;
    }
    free(picked.items);
}

bool kp_rename_cooked_assets(kp_catalog *catalog, kp_diag *diag)
{
    bool ok = true;
    for (uint32_t i = 0; i < catalog->assets.count; i++) {
        const kp_asset *asset = &catalog->assets.items[i];
        const char *extension = asset->cook ? new_extension(catalog->project, asset) : NULL;
        ok &= !extension || rename_asset(catalog, i, extension, diag);
    }
    if (catalog->has_renames)
        kp_reset_finder(catalog);
    KP_EACH (rule, &catalog->project->rules)
        if (ok && catalog->has_renames)
            warn_of_missed_tags(catalog, rule, diag);
    return ok;
}

bool kp_may_match_output(const kp_catalog *catalog, const kp_selector *selector, const bool *among)
{
    bool matches = false;
    kp_buffer name = {0};
    for (size_t i = 0; selector->glob && !matches && i < catalog->project->cookers.count; i++) {
        const char *extension = catalog->project->cookers.items[i].ext;
        KP_EACH (asset, &catalog->assets) {
            if (matches || !extension || !asset->cook ||
                (among && !among[asset - catalog->assets.items]))
                continue;
            kp_truncate(&name, 0);
            kp_append(&name, asset->name, (size_t)(kp_path_extension(asset->name) - asset->name));
            kp_append_string(&name, extension);
            matches = kp_glob_matches(selector->glob, name.data, NULL);
        }
    }
    kp_buffer_free(&name);
    return matches;
}
