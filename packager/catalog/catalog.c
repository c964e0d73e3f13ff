#include "packager/catalog/catalog.h"

#include "base/text.h"
#include "kea.h"
#include "packager/action/facts.h"
#include "packager/catalog/finder.h"
#include "packager/catalog/imports.h"
#include "packager/catalog/stages.h"

static bool complete(kp_catalog *catalog, kp_diag *diag)
{
    const kp_project *project = catalog->project;
    if (!kp_declare_tags(catalog, project, diag) || !kp_apply_rules(catalog, project, diag) ||
        !kp_check_cooked_types(catalog, diag) || !kp_cut_sheets(catalog, diag) ||
        !kp_index_assets(catalog, project->place, diag) ||
        !kp_apply_piece_rules(catalog, project, diag) || !kp_rename_cooked_assets(catalog, diag))
        return false;
    kp_index_tags(catalog);
    return kp_check_selectors(catalog, project, diag) && kp_select_sets(catalog, diag);
}

bool kp_build_catalog(kp_catalog *catalog, const kp_project *project, kp_runner *runner,
                      kp_diag *diag)
{
    *catalog = (kp_catalog){project, kp_sources_of(runner), runner};
    return kp_order_files(catalog, project, diag) && complete(catalog, diag);
}

bool kp_open_file_catalog(kp_catalog *catalog, const kp_project *project, kp_diag *diag)
{
    kp_sources *sources = kp_alloc(1, sizeof *sources);
    *catalog =
        (kp_catalog){project, sources, kp_open_runner(sources, &(kp_runner_options){0}), sources};
    return kp_list_sources(sources, &(kp_listing_options){project, .jobs = 1}, diag) &&
           kp_order_files(catalog, project, diag);
}

bool kp_open_catalog(kp_catalog *catalog, const kp_project *project, kp_diag *diag)
{
    return kp_open_file_catalog(catalog, project, diag) && complete(catalog, diag);
}

static void free_readings(kp_catalog *catalog)
{
    KP_EACH (imported, &catalog->imports)
        kp_free_imported(imported);
    free(catalog->imports.items);
    kp_table_free(&catalog->import_by_guid);
    kp_table_free(&catalog->collection_by_guid);
    free(catalog->readings.items);
    free(catalog->ordered_tags.items);
    kp_free_links(&catalog->readers);
    if (!catalog->own_sources)
        return;
    kp_close_runner(catalog->runner);
    kp_free_sources(catalog->own_sources);
    free(catalog->own_sources);
}

void kp_free_catalog(kp_catalog *catalog)
{
    KP_EACH (tag, &catalog->tags)
        free(tag->assets.items);
    KP_EACH (key, &catalog->keys)
        free(key->tags.items);
    KP_EACH (set, &catalog->sets)
        free(set->assets.items);
    free(catalog->sets.items);
    kp_table_free(&catalog->set_by_guid);
    KP_EACH (cut, &catalog->cuts)
        free(cut->pieces.items);
    free(catalog->cuts.items);
    kp_table_free(&catalog->cut_by_guid);
    kp_table_free(&catalog->declared_keys);
    kp_table_free(&catalog->declared_pairs);
    free(catalog->assets.items);
    free(catalog->tags.items);
    free(catalog->keys.items);
    free(catalog->spellings.items);
    kp_table_free(&catalog->spelling_by_use);
    free(catalog->origins.items);
    kp_table_free(&catalog->origin_by_use);
    free(catalog->dangling.items);
    free(catalog->orphans.items);
    kp_table_free(&catalog->asset_by_guid);
    kp_table_free(&catalog->tag_by_guid);
    kp_table_free(&catalog->key_by_guid);
    free_readings(catalog);
    kp_reset_finder(catalog);
    kp_arena_free(&catalog->arena);
    *catalog = (kp_catalog){0};
}

uint32_t kp_find_asset(const kp_catalog *catalog, const char *name)
{
    uint32_t index = kp_table_get(&catalog->asset_by_guid, kea_name_guid(name));
    const kp_asset *asset = index == KP_NONE ? NULL : &catalog->assets.items[index];
    bool found = asset && (kp_equal_folded(asset->name, name) ||
                           kp_equal_folded(kp_shipped_name(asset), name));
    return found ? index : KP_NONE;
}

uint32_t kp_detect_type(const kp_catalog *catalog, uint32_t index, kp_diag *diag)
{
    const kp_asset *asset = &catalog->assets.items[index];
    if (asset->cook && !asset->type)
        return KEA_TYPE_BINARY;
    return asset->type ? asset->type : kp_plain_type(catalog->runner, asset->source, diag);
}

void kp_mark_as_read(kp_catalog *catalog, const kp_source *source)
{
    catalog->assets.items[kp_table_get(&catalog->asset_by_guid, source->guid)].was_read = true;
}

bool kp_was_read(const kp_catalog *catalog, uint32_t index)
{
    const kp_asset *asset = &catalog->assets.items[index];
    return asset->was_read || kp_last_plain_type(catalog->runner, asset->source);
}

bool kp_read_asset(const kp_catalog *catalog, uint32_t index, kp_buffer *out, kp_diag *diag)
{
    return kp_read_source(catalog->assets.items[index].source, out, diag);
}

const kp_cut *kp_cut_of(const kp_catalog *catalog, const kp_asset *image)
{
    uint32_t cut = kp_table_get(&catalog->cut_by_guid, kp_first_guid(image));
    return cut == KP_NONE ? NULL : &catalog->cuts.items[cut];
}
