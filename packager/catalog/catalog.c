#include "packager/catalog/catalog.h"

#include "base/encoding.h"
#include "base/text.h"
#include "kea.h"
#include "packager/catalog/stages.h"

bool kp_build_catalog(kp_catalog *catalog, kp_project *project, kp_diag *diag)
{
    return kp_list_assets(catalog, project, 1, diag) && kp_complete_catalog(catalog, project, diag);
}

bool kp_complete_catalog(kp_catalog *catalog, kp_project *project, kp_diag *diag)
{
    if (!kp_order_files(catalog, project, diag) || !kp_declare_tags(catalog, project, diag) ||
        !kp_apply_rules(catalog, project, diag) || !kp_cut_sheets(catalog, diag) ||
        !kp_index_assets(catalog, project->place, diag) ||
        !kp_apply_piece_rules(catalog, project, diag))
        return false;
    kp_index_tags(catalog);
    return kp_check_selectors(catalog, project, diag);
}

void kp_free_catalog(kp_catalog *catalog)
{
    KP_EACH (asset, &catalog->assets) {
        free(asset->tags.items);
        free(asset->rules.items);
    }
    KP_EACH (tag, &catalog->tags)
        free(tag->assets.items);
    KP_EACH (key, &catalog->keys)
        free(key->tags.items);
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
    free(catalog->dangling.items);
    free(catalog->orphans.items);
    free(catalog->folders.items);
    kp_table_free(&catalog->asset_by_guid);
    kp_table_free(&catalog->tag_by_guid);
    kp_table_free(&catalog->key_by_guid);
    kp_free_import_memo(catalog->import_memo);
    kp_arena_free(&catalog->arena);
    *catalog = (kp_catalog){0};
}

uint32_t kp_find_asset(const kp_catalog *catalog, const char *name)
{
    uint32_t index = kp_table_get(&catalog->asset_by_guid, kea_name_guid(name));
    bool found = index != KP_NONE && kp_equal_folded(catalog->assets.items[index].name, name);
    return found ? index : KP_NONE;
}

uint32_t kp_detect_type(const kp_catalog *catalog, uint32_t index, kp_diag *diag)
{
    kp_asset *asset = &catalog->assets.items[index];
    kp_input input;
    if (asset->type || !kp_input_open(&input, asset->path, diag))
        return asset->type;
    char start[KP_TEXT_SAMPLE];
    size_t size;
    if (kp_input_read(&input, start, sizeof start, &size, diag) &&
        kp_input_unchanged(&input, asset->stamp, diag))
        asset->type = kp_looks_like_text(start, size) ? KEA_TYPE_TEXT : KEA_TYPE_BINARY;
    kp_input_close(&input);
    asset->was_read = true;
    return asset->type;
}

bool kp_read_asset(const kp_catalog *catalog, uint32_t index, kp_buffer *out, kp_diag *diag)
{
    const kp_asset *asset = &catalog->assets.items[index];
    return kp_read_file(asset->path, &asset->stamp, out, diag);
}

const kp_cut *kp_cut_of(const kp_catalog *catalog, const kp_asset *image)
{
    uint32_t cut = kp_table_get(&catalog->cut_by_guid, image->guid);
    return cut == KP_NONE ? NULL : &catalog->cuts.items[cut];
}
