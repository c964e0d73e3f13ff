#include "packager/catalog/build_input.h"

#include "packager/catalog/imports.h"

static const char *path_of(const void *context, const char *name)
{
    const kp_catalog *catalog = context;
    uint32_t asset = kp_find_asset(catalog, name);
    return asset == KP_NONE || catalog->assets.items[asset].piece
               ? NULL
               : catalog->assets.items[asset].path;
}

static bool read_file(const void *catalog, const char *name, kp_buffer *out, kp_diag *diag)
{
    return kp_read_asset(catalog, kp_find_asset(catalog, name), out, diag);
}

kp_import_files kp_catalog_files(const kp_catalog *catalog)
{
    return (kp_import_files){catalog, path_of, read_file};
}

kp_place kp_place_by_path(const kp_catalog *catalog, kp_place place)
{
    return KP_AT(path_of(catalog, place.file), place.line);
}

kp_build_input kp_build_input_of(const kp_catalog *catalog, uint32_t index)
{
    const kp_asset *asset = &catalog->assets.items[index];
    const kp_asset *source = asset->piece ? &catalog->assets.items[asset->piece->sheet] : asset;
    kp_build_input input = {.type = kp_type_of(asset->type),
                            .name = asset->name,
                            .path = asset->path,
                            .recipe = source->recipe ? *source->recipe : (kp_recipe){0},
                            .source = source->name,
                            .source_id = source->guid,
                            .files = kp_catalog_files(catalog)};
    if (asset->piece) {
        input.frame = &asset->piece->frame;
        input.recipe.color_key = catalog->cuts.items[asset->piece->cut].color_key;
        if (asset->recipe)
            kp_amend_recipe(&input.recipe, asset->recipe);
    }
    if (input.recipe.next && catalog->has_renames) {
        uint32_t next = kp_find_asset(catalog, input.recipe.next + (input.recipe.next[0] == '/'));
        if (next != KP_NONE && catalog->assets.items[next].new_name)
            input.recipe.next = catalog->assets.items[next].new_name;
    }
    if (input.type->piece_type) {
        const kp_cut *cut = kp_cut_of(catalog, asset);
        input.grid = cut->grid;
        input.columns = cut->columns;
        input.pieces = cut->pieces;
        input.cut_place = cut->place;
    }
    return input;
}

kp_digest kp_asset_settings(const kp_catalog *catalog, uint32_t index)
{
    kp_build_input input = kp_build_input_of(catalog, index);
    kp_digest settings = kp_build_settings(&input);
    if (input.type->import)
        KP_DIGEST_VALUE(&settings, kp_import_of(catalog, index)->id);
    return settings;
}

bool kp_build_asset(kp_build_scratch *scratch, const kp_catalog *catalog, uint32_t index,
                    kp_built *out, kp_diag *diag)
{
    kp_build_input input = kp_build_input_of(catalog, index);
    const kp_imported *imported = input.type->import ? kp_import_of(catalog, index) : NULL;
    *out = (kp_built){out->bytes};
    kp_truncate(&out->bytes, 0);
    if (imported && imported->is_whole &&
        kp_read_result_blob(catalog->runner, imported->id, &out->bytes))
        return true;
    return kp_build(&input, scratch, out, diag);
}

static bool read_output(const void *output, const char *name, kp_buffer *out, kp_diag *diag)
{
    (void)name;
    return kp_read_source(output, out, diag);
}

bool kp_build_from(const kp_source *source, kp_build_scratch *scratch, const kp_catalog *catalog,
                   uint32_t index, kp_built *out, kp_diag *diag)
{
    if (!source->product)
        return kp_build_asset(scratch, catalog, index, out, diag);
    kp_build_input input = kp_build_input_of(catalog, index);
    input.path = source->name;
    input.source_id = 0;
    input.uncooked = input.files;
    input.files = (kp_import_files){source, .read = read_output};
    if (kp_build(&input, scratch, out, diag))
        return true;
    kp_detail(diag, "this is what its cooker made of %s", source->path);
    return false;
}

/* A missing asset passes here, because the walk reports it. */
static bool check_type(const kp_catalog *catalog, const char *from,
                       const kp_type_reference *reference, kp_diag *diag)
{
    uint32_t target = kp_table_get(&catalog->asset_by_guid, reference->guid);
    if (target == KP_NONE || catalog->assets.items[target].type == reference->type)
        return true;
    const char *type = kp_type_of(reference->type)->name;
    kp_fail(diag, reference->place, "'%s' %s '%s', which is no %s", from, reference->verb,
            reference->name, type);
    return kp_cure(diag, "import it with type = \"%s\"", type);
}

bool kp_type_references_of(const kp_catalog *catalog, uint32_t index, kp_type_references *out,
                           kp_diag *diag)
{
    if (!kp_type_of(catalog->assets.items[index].type)->references)
        return true;
    kp_build_input input = kp_build_input_of(catalog, index);
    size_t first = out->count;
    input.type->references(&input, out);
    bool ok = true;
    for (size_t i = first; i < out->count; i++) {
        kp_type_reference *reference = &out->items[i];
        if (!reference->name)
            reference->name = kp_asset_by_guid(catalog, reference->guid)->name;
        ok = ok && (!reference->type || check_type(catalog, input.name, reference, diag));
    }
    return ok;
}
