/* Cuts each sheet as its rule says: by a grid, or by the frames of an atlas. */
#include "base/path.h"
#include "packager/catalog/maps.h"
#include "packager/catalog/pieces.h"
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

static uint32_t find_atlas(kp_catalog *catalog, const kp_asset *sheet, kp_arena *scratch,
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

static bool cut_by_frames(kp_catalog *catalog, uint32_t index, kp_image size, kp_diag *diag)
{
    kp_asset sheet = catalog->assets.items[index];
    kp_arena scratch = {0};
    kp_buffer bytes = {0};
    kp_named_frames frames = {0};
    uint32_t found = find_atlas(catalog, &sheet, &scratch, diag);
    bool ok = found != KP_NONE && kp_read_asset(catalog, found, &bytes, diag);
    if (ok) {
        kp_asset *atlas = &catalog->assets.items[found];
        atlas->was_read = true;
        kp_begin_cut(catalog, index, sheet.guid,
                     (kp_cut){.source = atlas->guid,
                              .place = KP_IN(atlas->path),
                              .color_key = sheet.recipe->color_key});
        ok = kp_read_atlas(atlas->path, kp_buffer_text(&bytes), bytes.size,
                           kp_path_leaf(sheet.name), &scratch, &frames, diag);
    }
    KP_EACH (named, &frames)
        ok = ok && kp_add_piece(catalog, index, size, named->name, named->frame, diag);
    free(frames.items);
    kp_buffer_free(&bytes);
    kp_arena_free(&scratch);
    return ok;
}

typedef struct measured_sheet {
    uint32_t index;
    kp_image size;
    bool has_grid;
} measured_sheet;

typedef KP_ARRAY(measured_sheet) measured_sheets;

/* Counts the cells before any is made, since the limit's worth of them takes gigabytes. */
static bool measure_sheets(kp_catalog *catalog, measured_sheets *sheets, kp_diag *diag)
{
    uint64_t total = catalog->assets.count;
    for (uint32_t i = 0; i < catalog->assets.count; i++) {
        const kp_asset *asset = &catalog->assets.items[i];
        const kp_recipe *recipe = asset->recipe;
        unsigned how = recipe ? recipe->given & (KP_GIVES_CUT | KP_GIVES_FRAMES) : 0;
        measured_sheet sheet = {.index = i, .has_grid = how == KP_GIVES_CUT};
        if (!kp_is_sheet_type(asset->type) || !how ||
            !kp_measure_asset(catalog, i, &sheet.size, diag))
            continue;
        KP_PUSH(sheets, sheet);
        if (!sheet.has_grid)
            continue;
        uint64_t cells =
            (uint64_t)kp_cells_along(sheet.size.width, recipe->grid.width, recipe->grid) *
            kp_cells_along(sheet.size.height, recipe->grid.height, recipe->grid);
        total += cells <= KP_MOST_PIECES ? cells : 0; /* more get an error of their own */
        if (total > KP_MOST_ASSETS) {
            kp_fail(diag, recipe->place, "cutting '%s' passes the limit of %d assets", asset->name,
                    KP_MOST_ASSETS);
            return kp_cure(diag, "check the size of the cells");
        }
    }
    return true;
}

bool kp_cut_sheets(kp_catalog *catalog, kp_diag *diag)
{
    size_t errors = diag->errors, files = catalog->assets.count;
    measured_sheets sheets = {0};
    if (measure_sheets(catalog, &sheets, diag))
        KP_EACH (sheet, &sheets)
            (sheet->has_grid ? cut_by_grid : cut_by_frames)(catalog, sheet->index, sheet->size,
                                                            diag);
    free(sheets.items);
    if (diag->errors > errors)
        return false;
    catalog->import_memo = kp_new_import_memo();
    for (uint32_t i = 0; i < files; i++)
        if (kp_type_of(catalog->assets.items[i].type)->import)
            kp_cut_as_map_says(catalog, i);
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
