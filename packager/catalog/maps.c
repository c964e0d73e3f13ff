#include "packager/catalog/maps.h"

#include "packager/catalog/build_input.h"
#include "packager/catalog/pieces.h"

#include <string.h>

typedef struct traced_files {
    kp_import_files files;
    kp_map_trace *trace;
} traced_files;

static const char *trace_path(const void *context, const char *name)
{
    const traced_files *traced = context;
    kp_pool_add(&traced->trace->sought, name, strlen(name));
    return traced->files.path_of(traced->files.context, name);
}

static bool read_file(const void *context, const char *name, kp_buffer *out, kp_diag *diag)
{
    const traced_files *traced = context;
    return traced->files.read(traced->files.context, name, out, diag);
}

static void trace_use(const void *context, const char *name)
{
    const traced_files *traced = context;
    kp_pool_add(&traced->trace->read, name, strlen(name));
}

bool kp_import_map(const kp_catalog *catalog, uint32_t map, kp_import *world, kp_map_trace *trace,
                   kp_diag *diag)
{
    const kp_asset *asset = &catalog->assets.items[map];
    traced_files traced = {kp_catalog_files(catalog), trace};
    kp_import_files files = {&traced, trace_path, read_file, trace_use};
    return kp_type_of(asset->type)
        ->import(trace ? &files : &traced.files, catalog->import_memo, asset->name, world, diag);
}

uint64_t kp_map_cut_guid(const kp_import_cut *wanted)
{
    kp_buffer name = {0};
    kp_append_string(&name, wanted->image);
    if (!wanted->grid.width)
        kp_append_format(&name, "#%s", wanted->label);
    uint64_t guid = kea_name_guid(name.data);
    kp_buffer_free(&name);
    return guid;
}

uint32_t kp_find_map_cut(const kp_catalog *catalog, const kp_import_cut *wanted)
{
    return kp_table_get(&catalog->cut_by_guid, kp_map_cut_guid(wanted));
}

static bool agrees(const kp_cut *cut, const kp_import_cut *wanted)
{
    return memcmp(&cut->grid, &wanted->grid, sizeof cut->grid) == 0 &&
           cut->color_key == wanted->color_key;
}

static kp_frame region_of(const kp_import_cut *wanted, kp_image size)
{
    uint32_t width = wanted->width ? wanted->width : size.width;
    uint32_t height = wanted->width ? wanted->height : size.height;
    return (kp_frame){wanted->x, wanted->y,           width,
                      height,    .full_width = width, .full_height = height};
}

static void add_cut(kp_catalog *catalog, uint32_t map, const kp_import_cut *wanted, kp_diag *diag)
{
    uint32_t known = kp_find_map_cut(catalog, wanted);
    if (known != KP_NONE) {
        kp_cut *cut = &catalog->cuts.items[known];
        if (cut->is_from_map && !agrees(cut, wanted))
            cut->disputed = kp_place_by_path(catalog, wanted->place);
        return;
    }
    uint32_t image = kp_find_asset(catalog, wanted->image);
    kp_image size;
    if (!kp_measure_asset(catalog, image, &size, diag))
        return;
    kp_begin_cut(catalog, image, kp_map_cut_guid(wanted),
                 (kp_cut){.source = catalog->assets.items[map].guid,
                          .is_from_map = true,
                          .place = kp_place_by_path(catalog, wanted->place),
                          .grid = wanted->grid,
                          .color_key = wanted->color_key});
    if (wanted->grid.width)
        kp_add_cells(catalog, image, size, diag);
    else
        kp_add_piece(catalog, image, size, wanted->label, region_of(wanted, size), diag);
}

void kp_cut_as_map_says(kp_catalog *catalog, uint32_t map)
{
    kp_import world = {0};
    kp_diag unheard = {0};
    kp_import_map(catalog, map, &world, NULL, &unheard);
    if (world.has_all_cuts)
        KP_EACH (cut, &world.cuts)
            add_cut(catalog, map, cut, &unheard);
    KP_EACH (source, &world.sources)
        catalog->assets.items[kp_find_asset(catalog, source->name)].was_read = true;
    kp_diag_free(&unheard);
    kp_free_import(&world);
}

static bool fail_disagreement(const kp_catalog *catalog, const kp_cut *cut,
                              const kp_import_cut *wanted, kp_diag *diag)
{
    kp_place other = agrees(cut, wanted) ? cut->disputed : cut->place;
    kp_fail(diag, kp_place_by_path(catalog, wanted->place),
            "'%s' is cut in one way here, and in another at %s:%u", wanted->image, other.file,
            other.line);
    kp_grid grid = wanted->grid;
    kp_detail(diag, "here: cut = { %u, %u }, margin = %u, spacing = %u", grid.width, grid.height,
              grid.margin, grid.spacing);
    if (wanted->color_key)
        kp_detail(diag, "and color_key = \"#%06x\"", wanted->color_key & 0xffffff);
    return kp_cure(diag, "make the two agree, or give one a copy of the image");
}

static bool fail_empty(const kp_catalog *catalog, const kp_import_cut *wanted, kp_diag *diag)
{
    kp_image size;
    if (!kp_measure_asset(catalog, kp_find_asset(catalog, wanted->image), &size, diag))
        return false;
    kp_fail(diag, kp_place_by_path(catalog, wanted->place),
            "these tiles do not fit '%s', which is %u x %u", wanted->image, size.width,
            size.height);
    return kp_cure(diag, "correct the tileset: it must give from 1 to %d tiles", KP_MOST_PIECES);
}

bool kp_check_map_cuts(const kp_catalog *catalog, const kp_import *world, kp_diag *diag)
{
    KP_EACH (wanted, &world->cuts) {
        uint32_t known = kp_find_map_cut(catalog, wanted);
        const kp_cut *cut = known == KP_NONE ? NULL : &catalog->cuts.items[known];
        if (cut && (!agrees(cut, wanted) || cut->disputed.file))
            return fail_disagreement(catalog, cut, wanted, diag);
        if (!cut || !cut->pieces.count)
            return fail_empty(catalog, wanted, diag);
    }
    return true;
}
