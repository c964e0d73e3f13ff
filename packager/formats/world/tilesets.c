/* Tilesets: how they cut their images, and which of their tiles the map uses. */
#include "packager/formats/world/builder.h"

static uint32_t side(kp_world_builder *b, const kp_element *element, const char *name)
{
    return (uint32_t)kp_tiled_integer(b, element, name, 0, KP_LONGEST_IMAGE_SIDE, 0);
}

static kp_tile_image describe_image(kp_world_builder *b, const kp_element *image)
{
    if (!*kp_tiled_text(image, "source"))
        kp_world_fail(b, image, "save the image as a file, and name that in Tiled",
                      "the image names no file");
    kp_tile_image result = {.cut = {kp_tiled_resolve(b, image, kp_tiled_text(image, "source")),
                                    kp_tiled_place(b, image)}};
    if (*kp_tiled_text(image, "trans"))
        result.cut.color_key = KP_COLOR_KEY(kp_tiled_color(b, image, "trans", 0) & 0xffffff);
    return result;
}

/* `tile` may give a part of the image, or be NULL. */
static kp_tile_image describe_region(kp_world_builder *b, const kp_element *image,
                                     const kp_element *tile)
{
    kp_tile_image result = describe_image(b, image);
    kp_import_cut *cut = &result.cut;
    kp_arena *arena = &b->out->arena;
    cut->label = "whole";
    if (side(b, tile, "width") && side(b, tile, "height")) {
        cut->x = side(b, tile, "x");
        cut->y = side(b, tile, "y");
        cut->width = side(b, tile, "width");
        cut->height = side(b, tile, "height");
        cut->label = kp_arena_format(arena, "%u,%u,%ux%u", cut->x, cut->y, cut->width, cut->height);
    }
    if (cut->color_key)
        cut->label = kp_arena_format(arena, "%s,%06x", cut->label, cut->color_key & 0xffffff);
    return result;
}

static kp_tile_image look_up(kp_world_builder *b, kp_tile_image image)
{
    image.exists = b->source->path_of(b->source->context, image.cut.image) != NULL;
    return image;
}

static kp_tile_image read_region(kp_world_builder *b, const kp_element *image,
                                 const kp_element *tile)
{
    return look_up(b, describe_region(b, image, tile));
}

static void add_cut(kp_world_builder *b, kp_tile_image image)
{
    if (!image.exists || b->has_failed)
        return;
    KP_PUSH(&b->out->cuts, image.cut);
    kp_world_add_source(b, image.cut.place, image.cut.image);
}

void kp_cut_collection(kp_world_builder *b, const kp_element *tileset)
{
    KP_EACH_CHILD (tile, tileset, "tile")
        if (kp_child(tile, "image"))
            add_cut(b, read_region(b, kp_child(tile, "image"), tile));
}

/* All that takes a pass over a tileset's tiles. */
typedef struct outline {
    const kp_element *offset, *properties, *image;
    kp_table tiles;
    bool has_tile_images;
} outline;

static void free_outline(void *value)
{
    kp_table_free(&((outline *)value)->tiles);
    free(value);
}

/* It also finds any fault that kp_cut_collection would. */
static void *load_outline(const void *context)
{
    kp_world_builder *b = ((const kp_tiled_study *)context)->b;
    const kp_element *element = ((const kp_tiled_study *)context)->element;
    outline *made = kp_alloc(1, sizeof *made);
    *made = (outline){kp_child(element, "tileoffset"), kp_child(element, "properties"),
                      kp_child(element, "image")};
    KP_EACH_CHILD (tile, element, "tile") {
        kp_tiled_require(b, tile, "id");
        kp_table_add(&made->tiles, kp_tiled_count(b, tile, "id"), tile->index);
        if (!made->image && kp_child(tile, "image")) {
            describe_region(b, kp_child(tile, "image"), tile);
            made->has_tile_images = true;
        }
    }
    if (!b->has_failed)
        return made;
    free_outline(made);
    return NULL;
}

/* `mention` is the element itself, unless the tileset has a file of its own. */
static uint32_t read_tileset(kp_world_builder *b, const kp_element *element,
                             const kp_element *mention)
{
    const outline *known =
        kp_tiled_study_once((kp_tiled_study){b, element}, "outline", load_outline, free_outline);
    if (!known)
        return KP_NONE;
    kp_tileset set = {element, known->offset, known->properties, .tiles = &known->tiles};
    if (known->image) {
        set.sheet = look_up(b, describe_image(b, known->image));
        set.sheet.cut.grid =
            (kp_grid){side(b, element, "tilewidth"), side(b, element, "tileheight"),
                      side(b, element, "margin"), side(b, element, "spacing")};
        if (!set.sheet.cut.grid.width || !set.sheet.cut.grid.height)
            kp_world_fail(b, element, KP_SAVE_AGAIN,
                          "the tileset needs a tilewidth and a tileheight above 0");
        set.cut = b->out->cuts.count;
        add_cut(b, set.sheet);
    } else if (mention == element) {
        kp_cut_collection(b, element);
    } else if (known->has_tile_images) {
        KP_PUSH(&b->out->collections,
                (kp_import_need){kp_tiled_file_of(b, element)->name, kp_tiled_place(b, mention)});
    }
    KP_PUSH(&b->tilesets, set);
    return (uint32_t)b->tilesets.count - 1;
}

static uint32_t find_tileset(kp_world_builder *b, const kp_element *mention)
{
    const char *source = kp_attribute(mention, "source");
    if (!source)
        return read_tileset(b, mention, mention);
    if (kp_starts_with(source, ":/") || kp_starts_with(source, "qrc:"))
        return KP_NONE;
    const kp_element *root =
        kp_tiled_open(b, mention, kp_tiled_resolve(b, mention, source), "tileset");
    if (!root)
        return KP_NONE;
    kp_tiled_file *file = kp_tiled_file_of(b, root);
    if (file->tileset == KP_NONE)
        file->tileset = read_tileset(b, root, mention);
    return file->tileset;
}

static int compare_uses(const void *a, const void *b)
{
    const kp_tileset_use *one = a, *other = b;
    return one->first_gid != other->first_gid ? KP_ORDER(one->first_gid, other->first_gid)
                                              : KP_ORDER(one->tileset, other->tileset);
}

void kp_read_tilesets(kp_world_builder *b, const kp_element *root)
{
    kp_tiled_file *file = kp_tiled_file_of(b, root);
    if (file->has_tilesets)
        return;
    file->has_tilesets = true;
    KP_EACH_CHILD (mention, root, "tileset") {
        kp_tiled_require(b, mention, "firstgid");
        uint32_t first = (uint32_t)kp_tiled_integer(b, mention, "firstgid", 1, KEA_CELL_MASK, 1);
        KP_PUSH(&file->tilesets, (kp_tileset_use){first, find_tileset(b, mention)});
    }
    KP_SORT(&file->tilesets, compare_uses);
}

static uint32_t add_tile(kp_world_builder *b, const kp_element *at, kp_tile_image image,
                         kp_used_tile tile)
{
    kp_import_cut cut = image.cut;
    const char *name = kp_arena_format(&b->out->arena, "%s#%s", cut.image, cut.label);
    tile.guid = kea_name_guid(name);
    tile.width = cut.grid.width ? cut.grid.width : cut.width;
    tile.height = cut.grid.width ? cut.grid.height : cut.height;
    /* Tiled goes by the image's real size, not by the one written. */
    if (!tile.width && image.exists && !b->skips_cells && !b->has_failed) {
        kp_image size = kp_tiled_measure(b, cut.image);
        tile.width = size.width;
        tile.height = size.height;
    }
    kp_world_spend(b, at, strlen(name) + sizeof tile);
    kp_world_need_name(b, image.exists ? kp_tiled_place(b, at) : cut.place,
                       image.exists ? name : cut.image);
    KP_PUSH(&b->tiles, tile);
    return (uint32_t)b->tiles.count - 1;
}

/* Tiles are numbered row by row, so the catalog must find as many columns in the real image. */
static void note_columns(kp_world_builder *b, const kp_tileset *set)
{
    if (!set->sheet.exists || b->has_failed)
        return;
    kp_import_cut *cut = &b->out->cuts.items[set->cut];
    uint32_t width = kp_tiled_count(b, kp_child(set->element, "image"), "width");
    uint32_t stated = kp_tiled_count(b, set->element, "columns");
    cut->columns = width ? kp_cells_along(width, cut->grid.width, cut->grid) : stated;
    if (stated && stated != cut->columns)
        kp_world_fail(b, set->element, KP_SAVE_AGAIN,
                      "the tileset states %u columns, but an image %u wide has %u", stated, width,
                      cut->columns);
}

/* A part lies at fixed pixels, which may show something else once the image is resized. */
static void check_part(kp_world_builder *b, const kp_element *element, kp_tile_image image)
{
    uint32_t width = kp_tiled_count(b, element, "width");
    uint32_t height = kp_tiled_count(b, element, "height");
    if (!image.cut.width || !image.exists || !width || !height || b->skips_cells || b->has_failed)
        return;
    kp_image size = kp_tiled_measure(b, image.cut.image);
    if (size.width != width || size.height != height)
        kp_world_fail(b, element, "check the tile's rectangle in Tiled, and save the tileset",
                      "the tile is a part of an image of %u x %u, but '%s' is %u x %u", width,
                      height, image.cut.image, size.width, size.height);
}

uint32_t kp_use_tile(kp_world_builder *b, const kp_element *at, uint32_t tileset, uint32_t id)
{
    uint64_t key = (uint64_t)tileset << 32 | id;
    uint32_t known = kp_table_get(&b->tile_by_id, key);
    if (known != KP_NONE)
        return known;
    const kp_tileset *set = &b->tilesets.items[tileset];
    uint32_t index = kp_table_get(set->tiles, id);
    kp_used_tile tile = {.tileset = tileset};
    if (index != KP_NONE)
        tile.element = set->element->document->elements.items[index];
    kp_tile_image image = set->sheet;
    const kp_element *own_image = kp_child(tile.element, "image");
    if (image.cut.image) {
        image.cut.label = kp_arena_format(&b->out->arena, "%u", id);
        note_columns(b, set);
    } else if (own_image) {
        image = read_region(b, own_image, tile.element);
        check_part(b, own_image, image);
    } else {
        kp_world_fail(b, at, "erase it in Tiled, or put it back in the tileset",
                      "tile %u is used here, but the tileset '%s' has no such tile", id,
                      kp_tiled_text(set->element, "name"));
        return 0;
    }
    return kp_table_add(&b->tile_by_id, key, add_tile(b, at, image, tile));
}

uint32_t kp_use_gid(kp_world_builder *b, const kp_element *at, uint32_t gid)
{
    const kp_tiled_file *file = kp_tiled_file_of(b, at);
    uint32_t number = gid & KEA_CELL_MASK;
    if (!number || b->has_failed)
        return 0;
    size_t low = 0, high = file->tilesets.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (file->tilesets.items[middle].first_gid <= number)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low || file->tilesets.items[low - 1].tileset == KP_NONE) {
        kp_world_fail(b, at, "erase it in Tiled, or add its tileset",
                      "tile %u belongs to no tileset in the asset folder", number);
        return 0;
    }
    kp_tileset_use use = file->tilesets.items[low - 1];
    uint32_t tile = kp_use_tile(b, at, use.tileset, number - use.first_gid);
    return b->has_failed ? 0 : (tile + 1) | (gid - number);
}

uint32_t kp_use_picture(kp_world_builder *b, const kp_element *image)
{
    if (!*kp_tiled_text(image, "source") && !kp_child(image, "data"))
        return KEA_WORLD_NONE;
    kp_tile_image picture = read_region(b, image, NULL);
    add_cut(b, picture);
    return add_tile(b, image, picture, (kp_used_tile){.tileset = KP_NONE});
}
