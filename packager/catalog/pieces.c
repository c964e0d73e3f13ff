#include "packager/catalog/pieces.h"

#include "base/encoding.h"
#include "packager/catalog/stages.h"

#include <stdio.h>
#include <string.h>

void kp_begin_cut(kp_catalog *catalog, uint32_t image, uint64_t guid, kp_cut cut)
{
    cut.image = catalog->assets.items[image].guid;
    kp_table_add(&catalog->cut_by_guid, guid, (uint32_t)catalog->cuts.count);
    KP_PUSH(&catalog->cuts, cut);
}

/* A frame's name may hold folders, but must stay a path that can be extracted. */
static const char *label_fault(const char *label)
{
    for (const char *c = label; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            return "has a control character";
    for (const char *part = label;; part++) {
        size_t length = strcspn(part, "/");
        if (length <= 2 && strspn(part, ".") >= length)
            return "is empty, or has an empty, '.' or '..' part";
        part += length;
        if (!*part)
            return NULL;
    }
}

static const char *name_piece(kp_catalog *catalog, const char *sheet, const char *label,
                              kp_place place, kp_diag *diag)
{
    kp_buffer name = {0};
    kp_append_format(&name, "%s#", sheet);
    size_t start = name.size;
    const char *fault = kp_append_nfc(&name, label) ? NULL : "is not UTF-8";
    for (char *c = name.data + start; (c = strchr(c, '\\'));)
        *c = '/';
    if (!fault)
        fault = name.size > KP_LONGEST_NAME ? "makes a name past the limit of 1,024 bytes"
                                            : label_fault(name.data + start);
    const char *result = fault ? NULL : kp_arena_slice(&catalog->arena, name.data, name.size);
    kp_buffer_free(&name);
    if (fault) {
        kp_fail(diag, place, "the frame '%s' of '%s' %s", label, sheet, fault);
        kp_cure(diag, "rename the frame");
    }
    return result;
}

static bool check_count(const kp_catalog *catalog, const kp_cut *cut, const char *sheet,
                        uint64_t more, kp_diag *diag)
{
    if (cut->pieces.count + more > KP_MOST_PIECES)
        kp_fail(diag, cut->place, "cutting '%s' passes the limit of %d pieces", sheet,
                KP_MOST_PIECES);
    else if (catalog->assets.count + more > KP_MOST_ASSETS)
        kp_fail(diag, cut->place, "cutting '%s' passes the limit of %d assets", sheet,
                KP_MOST_ASSETS);
    else
        return true;
    return kp_cure(diag, "check the size of the cells, or divide the sheet");
}

static bool check_fit(const kp_cut *cut, const char *name, kp_image size, kp_frame frame,
                      kp_diag *diag)
{
    uint32_t width = frame.is_rotated ? frame.height : frame.width;
    uint32_t height = frame.is_rotated ? frame.width : frame.height;
    if ((uint64_t)frame.x + width <= size.width && (uint64_t)frame.y + height <= size.height)
        return true;
    kp_fail(diag, cut->place, "'%s', %u x %u at %u, %u, does not fit the image, which is %u x %u",
            name, width, height, frame.x, frame.y, size.width, size.height);
    return kp_cure(diag, "export the image and its description again, together");
}

bool kp_add_piece(kp_catalog *catalog, uint32_t image, kp_image size, const char *label,
                  kp_frame frame, kp_diag *diag)
{
    kp_cut *cut = &catalog->cuts.items[catalog->cuts.count - 1];
    kp_asset sheet = catalog->assets.items[image];
    const char *name = name_piece(catalog, sheet.name, label, cut->place, diag);
    if (!name || !check_count(catalog, cut, sheet.name, 1, diag) ||
        !check_fit(cut, name, size, frame, diag))
        return false;
    if (frame.triangles.count)
        frame.triangles.items = kp_arena_copy(&catalog->arena, frame.triangles.items,
                                              frame.triangles.count, sizeof(kp_triangle));
    kp_piece piece = {image, (uint32_t)catalog->cuts.count - 1, frame};
    KP_PUSH(&cut->pieces, kea_name_guid(name));
    KP_PUSH(&catalog->assets,
            (kp_asset){.name = name,
                       .path = sheet.path,
                       .guid = kea_name_guid(name),
                       .source = sheet.source,
                       .piece = kp_arena_copy(&catalog->arena, &piece, 1, sizeof piece),
                       .type = kp_piece_type(sheet.type),
                       .has_ids = sheet.has_ids});
    uint32_t index = (uint32_t)catalog->assets.count - 1;
    kp_inherit_tags(catalog, index, image);
    /* A piece can ship without its sheet, so it must bring what the sheet is said to need. */
    KP_EACH (rule, &sheet.rules)
        kp_arena_push(&catalog->arena, &catalog->assets.items[index].rules, *rule);
    return true;
}

bool kp_add_cells(kp_catalog *catalog, uint32_t image, kp_image size, kp_diag *diag)
{
    kp_cut *cut = &catalog->cuts.items[catalog->cuts.count - 1];
    kp_grid grid = cut->grid;
    uint32_t columns = cut->columns = kp_cells_along(size.width, grid.width, grid);
    uint32_t count = columns * kp_cells_along(size.height, grid.height, grid);
    bool ok = check_count(catalog, cut, catalog->assets.items[image].name, count, diag);
    for (uint32_t cell = 0; ok && cell < count; cell++) {
        char label[16];
        snprintf(label, sizeof label, "%u", cell);
        kp_frame frame = {.x = grid.margin + cell % columns * (grid.width + grid.spacing),
                          .y = grid.margin + cell / columns * (grid.height + grid.spacing),
                          .width = grid.width,
                          .height = grid.height,
                          .full_width = grid.width,
                          .full_height = grid.height};
        ok = kp_add_piece(catalog, image, size, label, frame, diag);
    }
    return ok;
}
