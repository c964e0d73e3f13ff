/* The map itself, its layers, and the records of the tiles that they use. */
#include "packager/formats/world/builder.h"

/* KP_NONE if it is no layer. */
static uint32_t layer_kind(const kp_element *element)
{
    static const char *const names[] = {[KEA_TILE_LAYER] = "layer",
                                        [KEA_OBJECT_LAYER] = "objectgroup",
                                        [KEA_IMAGE_LAYER] = "imagelayer",
                                        [KEA_GROUP_LAYER] = "group"};
    for (uint32_t kind = 0; kind < KP_COUNT(names); kind++)
        if (kp_equal(element->name, names[kind]))
            return kind;
    return KP_NONE;
}

static void add_layer(kp_world_builder *b, const kp_element *layer, uint32_t kind, uint32_t parent)
{
    uint32_t words[KEA_LAYER_WORDS] = {
        [KEA_LAYER_KIND] = kind, [KEA_LAYER_PARENT] = parent, [KEA_LAYER_IMAGE] = KEA_WORLD_NONE};
    words[KEA_LAYER_NAME] = kp_world_string(b, kp_attribute(layer, "name"));
    words[KEA_LAYER_CLASS] = kp_world_string(b, kp_attribute(layer, "class"));
    words[KEA_LAYER_ID] = kp_tiled_count(b, layer, "id");
    words[KEA_LAYER_VISIBLE] = kp_tiled_flag(b, layer, "visible", true);
    words[KEA_LAYER_OPACITY] = kp_tiled_float(b, layer, "opacity", 1);
    /* Before Tiled 0.15, x and y placed an image layer. */
    bool is_old = kind == KEA_IMAGE_LAYER && !kp_attribute(layer, "offsetx") &&
                  !kp_attribute(layer, "offsety");
    words[KEA_LAYER_OFFSET_X] = kp_tiled_float(b, layer, is_old ? "x" : "offsetx", 0);
    words[KEA_LAYER_OFFSET_Y] = kp_tiled_float(b, layer, is_old ? "y" : "offsety", 0);
    words[KEA_LAYER_PARALLAX_X] = kp_tiled_float(b, layer, "parallaxx", 1);
    words[KEA_LAYER_PARALLAX_Y] = kp_tiled_float(b, layer, "parallaxy", 1);
    words[KEA_LAYER_TINT] = kp_tiled_color(b, layer, "tintcolor", 0xffffffff);
    kp_add_properties(b, kp_child(layer, "properties"), NULL, words + KEA_LAYER_PROPERTIES);
    if (kind == KEA_TILE_LAYER && !b->skips_cells) {
        kp_add_layer_cells(b, layer, words);
    } else if (kind == KEA_OBJECT_LAYER) {
        words[KEA_LAYER_TOP_DOWN] = kp_tiled_choice(b, layer, "draworder", "index topdown", 1);
        kp_add_objects(b, layer, words + KEA_LAYER_OBJECTS);
    } else if (kind == KEA_IMAGE_LAYER) {
        words[KEA_LAYER_IMAGE] = kp_use_picture(b, kp_child(layer, "image"));
        words[KEA_LAYER_REPEAT_X] = kp_tiled_flag(b, layer, "repeatx", false);
        words[KEA_LAYER_REPEAT_Y] = kp_tiled_flag(b, layer, "repeaty", false);
    }
    kp_world_add(b, layer, KEA_LAYERS, words);
}

static void add_layers(kp_world_builder *b, const kp_element *map)
{
    uint32_t groups[KP_DEEPEST_XML + 1] = {KEA_WORLD_NONE};
    size_t depth = 0;
    for (const kp_element *element = map->first_child; element && !b->has_failed;) {
        uint32_t kind = layer_kind(element);
        if (kind != KP_NONE)
            add_layer(b, element, kind, groups[depth]);
        if (kind == KEA_GROUP_LAYER && element->first_child) {
            groups[++depth] = kp_world_count(b, KEA_LAYERS) - 1;
            element = element->first_child;
            continue;
        }
        for (; depth && !element->next; depth--)
            element = element->parent;
        element = element->next;
    }
}

static void add_frames(kp_world_builder *b, kp_used_tile tile, uint32_t *range)
{
    uint32_t first = kp_world_count(b, KEA_FRAMES);
    KP_EACH_CHILD (frame, kp_child(tile.element, "animation"), "frame") {
        uint32_t words[KEA_FRAME_WORDS];
        kp_tiled_require(b, frame, "tileid");
        words[KEA_FRAME_TILE] =
            kp_use_tile(b, frame, tile.tileset, kp_tiled_count(b, frame, "tileid"));
        words[KEA_FRAME_DURATION] = kp_tiled_count(b, frame, "duration");
        kp_world_add(b, frame, KEA_FRAMES, words);
    }
    kp_world_range(b, KEA_FRAMES, first, range);
}

static void read_from_tileset(kp_world_builder *b, kp_tileset *set, uint32_t *words)
{
    words[KEA_TILE_OFFSET_X] =
        (uint32_t)kp_tiled_integer(b, set->offset, "x", INT32_MIN, INT32_MAX, 0);
    words[KEA_TILE_OFFSET_Y] =
        (uint32_t)kp_tiled_integer(b, set->offset, "y", INT32_MIN, INT32_MAX, 0);
    words[KEA_TILE_FITS_GRID] = kp_tiled_choice(b, set->element, "tilerendersize", "tile grid", 0);
    words[KEA_TILE_KEEPS_ASPECT] =
        kp_tiled_choice(b, set->element, "fillmode", "stretch preserve-aspect-fit", 0);
    if (!set->has_properties)
        kp_add_properties(b, set->property_list, NULL, set->properties);
    set->has_properties = true;
    memcpy(words + KEA_TILE_SET_PROPERTIES, set->properties, sizeof set->properties);
}

/* The list grows meanwhile, by the frames of animations. */
static void add_tiles(kp_world_builder *b, const kp_element *map)
{
    for (size_t i = 0; i < b->tiles.count && !b->has_failed; i++) {
        kp_used_tile tile = b->tiles.items[i];
        uint32_t words[KEA_TILE_WORDS] = {[KEA_TILE_GUID] = (uint32_t)tile.guid,
                                          [KEA_TILE_GUID + 1] = (uint32_t)(tile.guid >> 32),
                                          [KEA_TILE_WIDTH] = tile.width,
                                          [KEA_TILE_HEIGHT] = tile.height};
        words[KEA_TILE_CLASS] = kp_world_string(b, kp_tiled_class(tile.element));
        if (tile.tileset != KP_NONE)
            read_from_tileset(b, &b->tilesets.items[tile.tileset], words);
        kp_add_properties(b, kp_child(tile.element, "properties"), NULL,
                          words + KEA_TILE_PROPERTIES);
        kp_add_objects(b, kp_child(tile.element, "objectgroup"), words + KEA_TILE_SHAPES);
        add_frames(b, tile, words + KEA_TILE_FRAMES);
        kp_world_add(b, map, KEA_TILES, words);
    }
}

static void read_header(kp_world_builder *b, const kp_element *map, uint32_t *words)
{
    kp_tiled_require(b, map, "tilewidth");
    kp_tiled_require(b, map, "tileheight");
    words[KEA_MAP_WIDTH] = kp_tiled_count(b, map, "width");
    words[KEA_MAP_HEIGHT] = kp_tiled_count(b, map, "height");
    words[KEA_MAP_TILE_WIDTH] = (uint32_t)kp_tiled_integer(b, map, "tilewidth", 1, INT32_MAX, 1);
    words[KEA_MAP_TILE_HEIGHT] = (uint32_t)kp_tiled_integer(b, map, "tileheight", 1, INT32_MAX, 1);
    words[KEA_MAP_ORIENTATION] =
        kp_tiled_choice(b, map, "orientation", "orthogonal isometric staggered hexagonal", 0);
    words[KEA_MAP_RENDER_ORDER] =
        kp_tiled_choice(b, map, "renderorder", "right-down right-up left-down left-up", 0);
    words[KEA_MAP_INFINITE] = b->is_infinite = kp_tiled_flag(b, map, "infinite", false);
    words[KEA_MAP_STAGGER_X] = kp_tiled_choice(b, map, "staggeraxis", "y x", 0);
    words[KEA_MAP_STAGGER_EVEN] = kp_tiled_choice(b, map, "staggerindex", "odd even", 0);
    words[KEA_MAP_HEX_SIDE] = kp_tiled_count(b, map, "hexsidelength");
    words[KEA_MAP_BACKGROUND] = kp_tiled_color(b, map, "backgroundcolor", 0);
    words[KEA_MAP_PARALLAX_X] = kp_tiled_float(b, map, "parallaxoriginx", 0);
    words[KEA_MAP_PARALLAX_Y] = kp_tiled_float(b, map, "parallaxoriginy", 0);
    words[KEA_MAP_CLASS] = kp_world_string(b, kp_attribute(map, "class"));
    kp_add_properties(b, kp_child(map, "properties"), NULL, words + KEA_MAP_PROPERTIES);
    b->is_isometric = words[KEA_MAP_ORIENTATION] == KEA_ISOMETRIC;
}

static void free_builder(kp_world_builder *b)
{
    KP_EACH (file, &b->files) {
        free((*file)->tilesets.items);
        free(*file);
    }
    for (size_t i = 0; i < KEA_WORLD_TABLE_COUNT; i++)
        kp_buffer_free(&b->tables[i]);
    free((void *)b->files.items);
    free(b->tilesets.items);
    free(b->tiles.items);
    free(b->string_offsets.items);
    kp_table_free(&b->file_by_guid);
    kp_table_free(&b->file_by_document);
    kp_table_free(&b->source_by_guid);
    kp_table_free(&b->need_by_guid);
    kp_table_free(&b->tile_by_id);
    kp_pool_free(&b->strings);
}

/* `b` is a copy, so that one set of arguments can start two passes. */
static bool build(kp_world_builder b, const char *name)
{
    uint32_t header[KEA_MAP_WORDS] = {KEA_WORLD_MAGIC, KEA_WORLD_VERSION};
    kp_world_string(&b, ""); /* at offset 0 */
    const kp_element *map = kp_tiled_open(&b, NULL, kp_arena_string(&b.out->arena, name), "map");
    if (map) {
        read_header(&b, map, header);
        kp_read_tilesets(&b, map);
        add_layers(&b, map);
        add_tiles(&b, map);
    }
    if (!b.has_failed && !b.skips_cells) {
        kp_world_join(&b, header);
        kp_warn_of_dropped(&b);
    }
    b.out->has_all_cuts = !b.has_failed;
    free_builder(&b);
    return !b.has_failed;
}

/* The first fault stops a pass, so a second one without the cells finds the remaining cuts. */
static void recover_cuts(kp_world_builder b, const char *name)
{
    kp_diag ignored = {0};
    b.diag = &ignored;
    b.skips_cells = true;
    kp_free_import(b.out);
    build(b, name);
    b.out->needs.count = 0;
    kp_diag_free(&ignored);
}

bool kp_import_world(const kp_import_files *files, kp_import_memo *memo, const char *name,
                     kp_import *out, kp_diag *diag)
{
    kp_import_memo *own = kp_new_import_memo();
    kp_world_builder b = {files, memo ? memo : own, own, out, diag};
    bool ok = build(b, name);
    if (!ok)
        recover_cuts(b, name);
    kp_free_import_memo(own);
    return ok;
}

bool kp_import_collection(const kp_import_files *files, kp_import_memo *memo, const char *name,
                          kp_import *out, kp_diag *diag)
{
    kp_import_memo *own = kp_new_import_memo();
    kp_world_builder b = {files, memo ? memo : own, own, out, diag};
    const kp_element *root = kp_tiled_open(&b, NULL, kp_arena_string(&out->arena, name), "tileset");
    if (root)
        kp_cut_collection(&b, root);
    out->has_all_cuts = !b.has_failed;
    free_builder(&b);
    kp_free_import_memo(own);
    return out->has_all_cuts;
}
