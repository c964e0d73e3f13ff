/* Cuts each sheet as its rule says: by a grid, or by the frames of an atlas. */
#include "base/path.h"
#include "packager/catalog/animations.h"
#include "packager/catalog/imports.h"
#include "packager/catalog/maps.h"
#include "packager/catalog/pieces.h"
#include "packager/catalog/readings.h"
#include "packager/catalog/stages.h"

/* What the cells leave at the end of one side, beyond a margin and a last gap. */
static uint32_t strip_of(uint32_t side, uint32_t cell, kp_grid grid)
{
    uint64_t used = 2 * (uint64_t)grid.margin +
                    (uint64_t)kp_cells_along(side, cell, grid) * (cell + grid.spacing);
    return side > used ? (uint32_t)(side - used) : 0;
}

static bool check_grid(const kp_asset *sheet, kp_image size, kp_diag *diag)
{
    kp_grid grid = sheet->recipe->grid;
    bool holds_one = kp_cells_along(size.width, grid.width, grid) &&
                     kp_cells_along(size.height, grid.height, grid);
    bool is_exact =
        !strip_of(size.width, grid.width, grid) && !strip_of(size.height, grid.height, grid);
    if (holds_one && (is_exact || sheet->recipe->crop))
        return true;
    kp_fail(diag, sheet->recipe->place, "cells of %u x %u do not fit '%s', which is %u x %u",
            grid.width, grid.height, sheet->name, size.width, size.height);
    if (grid.margin || grid.spacing)
        kp_detail(diag, "with a margin of %u and a spacing of %u", grid.margin, grid.spacing);
    return kp_cure(diag, "correct `cut`, `margin` or `spacing`%s",
                   holds_one ? "; or set `crop = true` to drop what is left over" : "");
}

static bool cut_by_grid(kp_catalog *catalog, uint32_t index, kp_image size, kp_diag *diag)
{
    const kp_asset *sheet = &catalog->assets.items[index];
    const kp_recipe *recipe = sheet->recipe;
    kp_begin_cut(
        catalog, index, sheet->guid,
        (kp_cut){.place = recipe->place, .grid = recipe->grid, .color_key = recipe->color_key});
    return check_grid(sheet, size, diag) && kp_add_cells(catalog, index, size, diag);
}

static uint32_t find_atlas(const kp_catalog *catalog, const kp_asset *sheet, kp_arena *scratch,
                           kp_diag *diag)
{
    const char *name = sheet->recipe->frames;
    if (!name[0])
        name = kp_arena_format(scratch, "%.*s.json",
                               (int)(kp_path_extension(sheet->name) - sheet->name), sheet->name);
    uint32_t atlas = kp_find_asset(catalog, name + (name[0] == '/'));
    if (atlas == KP_NONE) {
        kp_fail(diag, sheet->recipe->place,
                "the frames of '%s' are to be in '%s', which is missing", sheet->name, name);
        kp_cure(diag, "give `frames` the name of the JSON file, from the asset folder");
    }
    return atlas;
}

typedef struct sheet {
    uint32_t index;
    kp_image size;
    uint32_t atlas; /* into `atlases`; KP_NONE for a grid */
} sheet;

typedef struct cutting {
    KP_ARRAY(sheet) sheets;
    kp_readings sizes, atlases;
    kp_results size_results, atlas_results;
} cutting;

static bool check_stated_size(const kp_source *atlas, const kp_asset *image, kp_image stated,
                              kp_image size, kp_diag *diag)
{
    if (!stated.width || (stated.width == size.width && stated.height == size.height))
        return true;
    kp_fail(diag, KP_IN(atlas->path),
            "these frames are for an image of %u x %u, but '%s' is %u x %u", stated.width,
            stated.height, image->name, size.width, size.height);
    return kp_cure(diag, "export the two together; or, if no frame has moved, correct `size`");
}

static bool cut_by_frames(kp_catalog *catalog, const cutting *c, const sheet *s, kp_diag *diag)
{
    const kp_source *atlas = kp_source_read(catalog, &c->atlases.items[s->atlas]);
    const kp_asset *image = &catalog->assets.items[s->index];
    kp_result result = kp_result_of(&c->atlas_results, s->atlas);
    if (!kp_report_result(&result, diag))
        return false;
    kp_begin_cut(catalog, s->index, image->guid,
                 (kp_cut){.source = atlas->guid,
                          .place = KP_IN(atlas->path),
                          .color_key = image->recipe->color_key});
    kp_arena scratch = {0};
    kp_image stated = {0};
    kp_animations animations = {0};
    kp_named_frames frames = kp_frames_read(&result, &scratch, &stated, &animations);
    bool ok = check_stated_size(atlas, image, stated, s->size, diag);
    KP_EACH (named, &frames)
        ok = ok && kp_add_piece(catalog, s->index, s->size, named->name, named->frame, diag);
    ok = ok && kp_add_animations(catalog, s->index, &animations, diag);
    kp_arena_free(&scratch);
    return ok;
}

static void find_sheets(const kp_catalog *catalog, cutting *c, kp_diag *diag)
{
    kp_arena scratch = {0};
    for (uint32_t i = 0; i < catalog->assets.count; i++) {
        const kp_asset *asset = &catalog->assets.items[i];
        unsigned how = asset->recipe ? asset->recipe->given & (KP_GIVES_CUT | KP_GIVES_FRAMES) : 0;
        if (!how || !kp_is_sheet_type(asset->type))
            continue;
        sheet found = {i, .atlas = KP_NONE};
        if (how != KP_GIVES_CUT) {
            uint32_t atlas = find_atlas(catalog, asset, &scratch, diag);
            if (atlas == KP_NONE)
                continue;
            found.atlas = (uint32_t)c->atlases.count;
            KP_PUSH(&c->atlases,
                    (kp_reading){KP_READ_FRAMES, catalog->assets.items[atlas].source->handle,
                                 asset->source->handle});
        }
        KP_PUSH(&c->sheets, found);
        KP_PUSH(&c->sizes, (kp_reading){KP_READ_SIZE, asset->source->handle});
    }
    kp_arena_free(&scratch);
}

/* Drops the sheets that cannot be measured. Counts the cells before any is made, since the limit's
 * worth of them takes gigabytes. */
static bool take_sizes(const kp_catalog *catalog, cutting *c, kp_diag *diag)
{
    uint64_t total = catalog->assets.count;
    c->sheets.count = 0;
    for (size_t i = 0; i < c->sizes.count; i++) {
        kp_result result = kp_result_of(&c->size_results, i);
        if (!kp_report_result(&result, diag))
            continue;
        sheet *s = &c->sheets.items[c->sheets.count++];
        *s = c->sheets.items[i];
        s->size = kp_size_read(&result);
        if (s->atlas != KP_NONE)
            continue;
        const kp_asset *asset = &catalog->assets.items[s->index];
        kp_grid grid = asset->recipe->grid;
        uint64_t cells = (uint64_t)kp_cells_along(s->size.width, grid.width, grid) *
                         kp_cells_along(s->size.height, grid.height, grid);
        total += cells <= KP_MOST_PIECES ? cells : 0; /* more get an error of their own */
        if (total > KP_MOST_ASSETS) {
            kp_fail(diag, asset->recipe->place, "cutting '%s' passes the limit of %d assets",
                    asset->name, KP_MOST_ASSETS);
            return kp_cure(diag, "check the size of the cells");
        }
    }
    return true;
}

static void cut_as_rules_say(kp_catalog *catalog, kp_diag *diag)
{
    cutting c = {0};
    find_sheets(catalog, &c, diag);
    if (kp_take_readings(catalog, &c.sizes, &c.size_results, diag) &&
        kp_take_readings(catalog, &c.atlases, &c.atlas_results, diag) &&
        take_sizes(catalog, &c, diag)) {
        KP_EACH (s, &c.sheets) {
            if (s->atlas == KP_NONE)
                cut_by_grid(catalog, s->index, s->size, diag);
            else
                cut_by_frames(catalog, &c, s, diag);
        }
    }
    kp_free_results(&c.size_results);
    kp_free_results(&c.atlas_results);
    free(c.sheets.items);
    free(c.sizes.items);
    free(c.atlases.items);
}

bool kp_cut_sheets(kp_catalog *catalog, kp_diag *diag)
{
    size_t errors = diag->errors, files = catalog->assets.count;
    cut_as_rules_say(catalog, diag);
    if (diag->errors > errors || !kp_import_assets(catalog, diag) ||
        !kp_cut_as_maps_say(catalog, diag))
        return false;
    for (uint32_t i = 0; i < files; i++) {
        const kp_asset *asset = &catalog->assets.items[i];
        if (kp_is_sheet_type(asset->type) && !kp_cut_of(catalog, asset)) {
            kp_fail(diag, KP_IN(asset->path), "nothing says how to cut this %s",
                    kea_type_name(asset->type));
            kp_cure(diag, "give its `import` a `cut = { width, height }`, or `frames`");
        }
    }
    return diag->errors == errors;
}
