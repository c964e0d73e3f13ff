#include "packager/catalog/maps.h"

#include "packager/catalog/build_input.h"
#include "packager/catalog/imports.h"
#include "packager/catalog/pieces.h"
#include "packager/catalog/readings.h"

#include <string.h>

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

/* The sizes of the images that maps cut. */
typedef struct image_sizes {
    kp_table by_asset;
    kp_readings readings;
    kp_results results;
} image_sizes;

static void add_cut(kp_catalog *catalog, uint64_t map, const kp_import_cut *wanted,
                    const image_sizes *sizes, kp_diag *diag)
{
    uint32_t known = kp_find_map_cut(catalog, wanted);
    if (known != KP_NONE) {
        kp_cut *cut = &catalog->cuts.items[known];
        if (cut->is_from_map && !agrees(cut, wanted))
            cut->disputed = kp_place_by_path(catalog, wanted->place);
        return;
    }
    uint32_t image = kp_find_asset(catalog, wanted->image);
    kp_result result = kp_result_of(&sizes->results, kp_table_get(&sizes->by_asset, image));
    if (result.outcome != KP_SUCCEEDED)
        return;
    kp_image size = kp_size_read(&result);
    kp_begin_cut(catalog, image, kp_map_cut_guid(wanted),
                 (kp_cut){.source = map,
                          .is_from_map = true,
                          .place = kp_place_by_path(catalog, wanted->place),
                          .grid = wanted->grid,
                          .color_key = wanted->color_key});
    if (wanted->grid.width)
        kp_add_cells(catalog, image, size, diag);
    else
        kp_add_piece(catalog, image, size, wanted->label, region_of(wanted, size), diag);
}

static bool measure_images(kp_catalog *catalog, image_sizes *sizes, kp_diag *diag)
{
    KP_EACH (imported, &catalog->imports) {
        KP_EACH (cut, &imported->import.cuts) {
            uint32_t image = kp_find_asset(catalog, cut->image);
            uint32_t next = (uint32_t)sizes->readings.count;
            if (kp_table_add(&sizes->by_asset, image, next) == next)
                KP_PUSH(&sizes->readings,
                        (kp_reading){KP_READ_SIZE, catalog->assets.items[image].source->handle});
        }
    }
    return kp_take_readings(catalog, &sizes->readings, &sizes->results, diag);
}

/* `is_added` is by import. A collection's cuts count as those of the first map that has it. */
static void add_cuts(kp_catalog *catalog, const kp_imported *map, const image_sizes *sizes,
                     bool *is_added, kp_diag *diag)
{
    KP_EACH (cut, &map->import.cuts)
        add_cut(catalog, map->guid, cut, sizes, diag);
    KP_EACH (collection, &map->import.collections) {
        uint32_t number = kp_find_collection(catalog, collection);
        if (!is_added[number])
            KP_EACH (cut, &catalog->imports.items[number].import.cuts)
                add_cut(catalog, map->guid, cut, sizes, diag);
        is_added[number] = true;
    }
}

bool kp_cut_as_maps_say(kp_catalog *catalog, kp_diag *diag)
{
    image_sizes sizes = {0};
    kp_diag ignored = {0};
    bool ok = measure_images(catalog, &sizes, diag);
    bool *is_added = kp_alloc(catalog->imports.count, sizeof *is_added);
    KP_EACH (imported, &catalog->imports)
        if (ok && !imported->is_collection && imported->import.has_all_cuts)
            add_cuts(catalog, imported, &sizes, is_added, &ignored);
    KP_EACH (imported, &catalog->imports)
        if (ok && is_added[imported - catalog->imports.items])
            imported->has_sound_cuts = kp_check_map_cuts(catalog, &imported->import, &ignored);
    free(is_added);
    kp_diag_free(&ignored);
    kp_free_results(&sizes.results);
    kp_table_free(&sizes.by_asset);
    free(sizes.readings.items);
    return ok;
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
    if (!kp_measure_source(catalog->assets.items[kp_find_asset(catalog, wanted->image)].source,
                           &size, diag))
        return false;
    kp_fail(diag, kp_place_by_path(catalog, wanted->place),
            "these tiles do not fit '%s', which is %u x %u", wanted->image, size.width,
            size.height);
    return kp_cure(diag, "correct the tileset: it must give from 1 to %d tiles", KP_MOST_PIECES);
}

static bool fail_columns(const kp_catalog *catalog, const kp_cut *cut, const kp_import_cut *wanted,
                         kp_diag *diag)
{
    kp_fail(diag, kp_place_by_path(catalog, wanted->place),
            "the tileset was saved with %u columns, but '%s' has %u, so its tiles have moved",
            wanted->columns, wanted->image, cut->columns);
    return kp_cure(diag,
                   "open the map in Tiled, let it adjust the tiles, and save map and tileset");
}

static bool check_own_cuts(const kp_catalog *catalog, const kp_import *world, kp_diag *diag)
{
    KP_EACH (wanted, &world->cuts) {
        uint32_t known = kp_find_map_cut(catalog, wanted);
        const kp_cut *cut = known == KP_NONE ? NULL : &catalog->cuts.items[known];
        if (cut && (!agrees(cut, wanted) || cut->disputed.file))
            return fail_disagreement(catalog, cut, wanted, diag);
        if (!cut || !cut->pieces.count)
            return fail_empty(catalog, wanted, diag);
        if (wanted->columns && wanted->columns != cut->columns)
            return fail_columns(catalog, cut, wanted, diag);
    }
    return true;
}

bool kp_check_map_cuts(const kp_catalog *catalog, const kp_import *world, kp_diag *diag)
{
    KP_EACH (named, &world->collections) {
        const kp_imported *collection = &catalog->imports.items[kp_find_collection(catalog, named)];
        kp_diag_copy(diag, &collection->messages);
        if (!collection->is_whole ||
            (!collection->has_sound_cuts && !check_own_cuts(catalog, &collection->import, diag)))
            return false;
    }
    return check_own_cuts(catalog, world, diag);
}
