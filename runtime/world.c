/* Reads a world map in place. */
#include "kea.h"
#include "kea_world_format.h"

#include <string.h>

/* One record being read. The first fault sticks in `status`, and later reads give zero. */
typedef struct kea_row {
    const kea_world *world;
    const unsigned char *at;
    kea_status status;
} kea_row;

static uint32_t kea_row_word(const kea_row *row, size_t word)
{
    return row->status == KEA_OK ? kea_load32(row->at + 4 * word) : 0;
}

static void kea_row_require(kea_row *row, int holds)
{
    if (!holds && row->status == KEA_OK)
        row->status = KEA_DAMAGED;
}

static kea_row kea_header_row(const kea_world *world)
{
    kea_row row;
    row.world = world;
    row.at = (const unsigned char *)world->bytes;
    row.status = world->size / 4 < KEA_MAP_WORDS ? KEA_BAD_ARGUMENT : KEA_OK;
    return row;
}

static uint32_t kea_row_count(const kea_world *world, kea_world_table table)
{
    kea_row header = kea_header_row(world);
    return kea_row_word(&header, KEA_MAP_TABLES + 2 * (size_t)table + 1);
}

/* kea_world_open has checked that each table lies within the bytes. */
static kea_row kea_row_at(const kea_world *world, kea_world_table table, uint32_t index)
{
    kea_row row = kea_header_row(world);
    if (index >= kea_row_count(world, table))
        row.status = KEA_BAD_ARGUMENT;
    else
        row.at += kea_row_word(&row, KEA_MAP_TABLES + 2 * (size_t)table) +
                  index * kea_world_record_size(table);
    return row;
}

static kea_status kea_row_finish(const kea_row *row, void *out, size_t size)
{
    if (row->status != KEA_OK)
        memset(out, 0, size);
    return row->status;
}

static uint32_t kea_row_below(kea_row *row, size_t word, uint32_t limit)
{
    kea_row_require(row, kea_row_word(row, word) < limit);
    return kea_row_word(row, word);
}

static uint32_t kea_row_below_or_none(kea_row *row, size_t word, uint32_t limit)
{
    return kea_row_word(row, word) == KEA_WORLD_NONE ? KEA_WORLD_NONE
                                                     : kea_row_below(row, word, limit);
}

static uint64_t kea_row_long(const kea_row *row, size_t word)
{
    return kea_row_word(row, word) | (uint64_t)kea_row_word(row, word + 1) << 32;
}

static float kea_row_float(kea_row *row, size_t word)
{
    uint32_t bits = kea_row_word(row, word);
    float value;
    kea_row_require(row, (bits >> 23 & 0xff) != 0xff); /* finite */
    memcpy(&value, &bits, sizeof value);
    return value;
}

static const char *kea_row_string(kea_row *row, size_t word)
{
    kea_row string = kea_row_at(row->world, KEA_WORLD_STRINGS, kea_row_word(row, word));
    kea_row_require(row, string.status == KEA_OK);
    return row->status == KEA_OK ? (const char *)string.at : "";
}

static int kea_range_fits(const kea_world *world, kea_range range, kea_world_table table)
{
    return (uint64_t)range.first + range.count <= kea_row_count(world, table);
}

static kea_range kea_row_range(kea_row *row, size_t word, kea_world_table table)
{
    kea_range range;
    range.first = kea_row_word(row, word);
    range.count = kea_row_word(row, word + 1);
    kea_row_require(row, kea_range_fits(row->world, range, table));
    return range;
}

static kea_world_cell kea_row_cell(kea_row *row, size_t word)
{
    uint32_t value = kea_row_word(row, word), number = value & KEA_CELL_MASK;
    kea_world_cell cell;
    kea_row_require(row, number <= kea_row_count(row->world, KEA_TILES));
    cell.tile = number ? number - 1 : KEA_WORLD_NONE;
    cell.flips = value >> KEA_FLIPS_SHIFT;
    return cell;
}

static void kea_check_world_tables(kea_row *header)
{
    const kea_world *world = header->world;
    kea_row last;
    size_t table;
    for (table = 0; table < KEA_WORLD_TABLE_COUNT; table++) {
        uint64_t offset = kea_row_word(header, KEA_MAP_TABLES + 2 * table);
        uint64_t count = kea_row_count(world, (kea_world_table)table);
        kea_row_require(header, offset + count * kea_world_record_size((kea_world_table)table) <=
                                    world->size);
    }
    if (header->status != KEA_OK)
        return;
    /* So every string ends within its table. */
    last = kea_row_at(world, KEA_WORLD_STRINGS, kea_row_count(world, KEA_WORLD_STRINGS) - 1);
    kea_row_require(header, last.status == KEA_OK && *last.at == 0);
}

kea_status kea_world_open(const void *bytes, size_t size, kea_world *out)
{
    kea_row row;
    memset(out, 0, sizeof *out);
    if (size < 4 || kea_load32((const unsigned char *)bytes) != KEA_WORLD_MAGIC)
        return KEA_WRONG_TYPE;
    if (size / 4 < KEA_MAP_WORDS)
        return KEA_DAMAGED;
    out->bytes = bytes;
    out->size = size;
    row = kea_header_row(out);
    if (kea_row_word(&row, KEA_MAP_VERSION) > KEA_WORLD_VERSION)
        row.status = KEA_TOO_NEW;
    kea_row_require(&row, kea_row_word(&row, KEA_MAP_VERSION) != 0);
    kea_check_world_tables(&row);
    if (row.status != KEA_OK)
        return kea_row_finish(&row, out, sizeof *out);
    out->width = kea_row_word(&row, KEA_MAP_WIDTH);
    out->height = kea_row_word(&row, KEA_MAP_HEIGHT);
    out->tile_width = kea_row_word(&row, KEA_MAP_TILE_WIDTH);
    out->tile_height = kea_row_word(&row, KEA_MAP_TILE_HEIGHT);
    out->orientation = kea_row_below(&row, KEA_MAP_ORIENTATION, KEA_HEXAGONAL + 1);
    out->render_order = kea_row_below(&row, KEA_MAP_RENDER_ORDER, KEA_LEFT_UP + 1);
    out->infinite = kea_row_below(&row, KEA_MAP_INFINITE, 2);
    out->stagger_x = kea_row_below(&row, KEA_MAP_STAGGER_X, 2);
    out->stagger_even = kea_row_below(&row, KEA_MAP_STAGGER_EVEN, 2);
    out->hex_side = kea_row_word(&row, KEA_MAP_HEX_SIDE);
    out->background = kea_row_word(&row, KEA_MAP_BACKGROUND);
    out->parallax_origin_x = kea_row_float(&row, KEA_MAP_PARALLAX_X);
    out->parallax_origin_y = kea_row_float(&row, KEA_MAP_PARALLAX_Y);
    out->class_name = kea_row_string(&row, KEA_MAP_CLASS);
    out->properties = kea_row_range(&row, KEA_MAP_PROPERTIES, KEA_PROPERTIES);
    out->layer_count = kea_row_count(out, KEA_LAYERS);
    out->tile_count = kea_row_count(out, KEA_TILES);
    return kea_row_finish(&row, out, sizeof *out);
}

kea_status kea_world_get_layer(const kea_world *world, uint32_t index, kea_world_layer *out)
{
    kea_row row = kea_row_at(world, KEA_LAYERS, index);
    memset(out, 0, sizeof *out);
    out->name = kea_row_string(&row, KEA_LAYER_NAME);
    out->class_name = kea_row_string(&row, KEA_LAYER_CLASS);
    out->kind = kea_row_below(&row, KEA_LAYER_KIND, KEA_GROUP_LAYER + 1);
    out->id = kea_row_word(&row, KEA_LAYER_ID);
    out->parent = kea_row_below_or_none(&row, KEA_LAYER_PARENT, index);
    out->visible = kea_row_below(&row, KEA_LAYER_VISIBLE, 2);
    out->opacity = kea_row_float(&row, KEA_LAYER_OPACITY);
    out->offset_x = kea_row_float(&row, KEA_LAYER_OFFSET_X);
    out->offset_y = kea_row_float(&row, KEA_LAYER_OFFSET_Y);
    out->parallax_x = kea_row_float(&row, KEA_LAYER_PARALLAX_X);
    out->parallax_y = kea_row_float(&row, KEA_LAYER_PARALLAX_Y);
    out->tint = kea_row_word(&row, KEA_LAYER_TINT);
    out->x = (int32_t)kea_row_word(&row, KEA_LAYER_X);
    out->y = (int32_t)kea_row_word(&row, KEA_LAYER_Y);
    out->width = kea_row_word(&row, KEA_LAYER_WIDTH);
    out->height = kea_row_word(&row, KEA_LAYER_HEIGHT);
    out->top_down = kea_row_below(&row, KEA_LAYER_TOP_DOWN, 2);
    out->image = kea_row_below_or_none(&row, KEA_LAYER_IMAGE, world->tile_count);
    out->repeat_x = kea_row_below(&row, KEA_LAYER_REPEAT_X, 2);
    out->repeat_y = kea_row_below(&row, KEA_LAYER_REPEAT_Y, 2);
    out->properties = kea_row_range(&row, KEA_LAYER_PROPERTIES, KEA_PROPERTIES);
    out->chunks = kea_row_range(&row, KEA_LAYER_CHUNKS, KEA_CHUNKS);
    out->objects = kea_row_range(&row, KEA_LAYER_OBJECTS, KEA_OBJECTS);
    return kea_row_finish(&row, out, sizeof *out);
}

kea_status kea_world_find_layer(const kea_world *world, const char *name, kea_world_layer *out)
{
    uint32_t i;
    for (i = 0; i < world->layer_count; i++) {
        kea_status status = kea_world_get_layer(world, i, out);
        if (status != KEA_OK || strcmp(out->name, name) == 0)
            return status;
    }
    memset(out, 0, sizeof *out);
    return KEA_NOT_FOUND;
}

kea_status kea_world_get_cell(const kea_world *world, const kea_world_layer *layer, int32_t x,
                              int32_t y, kea_world_cell *out)
{
    uint64_t wanted = kea_chunk_key(kea_chunk_start((uint32_t)x), kea_chunk_start((uint32_t)y));
    uint32_t low = layer->chunks.first, high = low + layer->chunks.count;
    memset(out, 0, sizeof *out);
    if (!kea_range_fits(world, layer->chunks, KEA_CHUNKS))
        return KEA_BAD_ARGUMENT;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        kea_row row = kea_row_at(world, KEA_CHUNKS, middle);
        uint64_t key =
            kea_chunk_key(kea_row_word(&row, KEA_CHUNK_X), kea_row_word(&row, KEA_CHUNK_Y));
        if (key == wanted) {
            *out = kea_row_cell(&row, kea_cell_word((uint32_t)x, (uint32_t)y));
            return kea_row_finish(&row, out, sizeof *out);
        }
        if (key < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    out->tile = KEA_WORLD_NONE;
    return KEA_OK;
}

kea_status kea_world_get_chunk(const kea_world *world, uint32_t index, kea_world_chunk *out)
{
    kea_row row = kea_row_at(world, KEA_CHUNKS, index);
    uint32_t x = kea_row_word(&row, KEA_CHUNK_X), y = kea_row_word(&row, KEA_CHUNK_Y);
    kea_row_require(&row, x == kea_chunk_start(x) && y == kea_chunk_start(y));
    out->x = (int32_t)x;
    out->y = (int32_t)y;
    out->side = KEA_CHUNK_SIDE;
    return kea_row_finish(&row, out, sizeof *out);
}

kea_status kea_world_get_tile(const kea_world *world, uint32_t index, kea_world_tile *out)
{
    kea_row row = kea_row_at(world, KEA_TILES, index);
    memset(out, 0, sizeof *out);
    out->guid = kea_row_long(&row, KEA_TILE_GUID);
    out->class_name = kea_row_string(&row, KEA_TILE_CLASS);
    out->width = kea_row_word(&row, KEA_TILE_WIDTH);
    out->height = kea_row_word(&row, KEA_TILE_HEIGHT);
    out->offset_x = (int32_t)kea_row_word(&row, KEA_TILE_OFFSET_X);
    out->offset_y = (int32_t)kea_row_word(&row, KEA_TILE_OFFSET_Y);
    out->fits_grid = kea_row_below(&row, KEA_TILE_FITS_GRID, 2);
    out->keeps_aspect = kea_row_below(&row, KEA_TILE_KEEPS_ASPECT, 2);
    out->properties = kea_row_range(&row, KEA_TILE_PROPERTIES, KEA_PROPERTIES);
    out->tileset_properties = kea_row_range(&row, KEA_TILE_SET_PROPERTIES, KEA_PROPERTIES);
    out->shapes = kea_row_range(&row, KEA_TILE_SHAPES, KEA_OBJECTS);
    out->frames = kea_row_range(&row, KEA_TILE_FRAMES, KEA_FRAMES);
    return kea_row_finish(&row, out, sizeof *out);
}

kea_status kea_world_get_frame(const kea_world *world, uint32_t index, kea_world_frame *out)
{
    kea_row row = kea_row_at(world, KEA_FRAMES, index);
    out->tile = kea_row_below(&row, KEA_FRAME_TILE, world->tile_count);
    out->duration = kea_row_word(&row, KEA_FRAME_DURATION);
    return kea_row_finish(&row, out, sizeof *out);
}

kea_status kea_world_animate(const kea_world *world, uint32_t tile, uint64_t milliseconds,
                             uint32_t *out)
{
    kea_row row = kea_row_at(world, KEA_TILES, tile);
    kea_range frames = kea_row_range(&row, KEA_TILE_FRAMES, KEA_FRAMES);
    kea_world_frame frame;
    uint64_t period = 0;
    uint32_t i;
    *out = tile;
    for (i = 0; row.status == KEA_OK && i < frames.count; i++) {
        row.status = kea_world_get_frame(world, frames.first + i, &frame);
        period += frame.duration;
    }
    milliseconds = period ? milliseconds % period : 0;
    for (i = 0; row.status == KEA_OK && i < frames.count; i++) {
        row.status = kea_world_get_frame(world, frames.first + i, &frame);
        *out = frame.tile;
        if (!period || milliseconds < frame.duration)
            break;
        milliseconds -= frame.duration;
    }
    return kea_row_finish(&row, out, sizeof *out);
}

kea_status kea_world_get_object(const kea_world *world, uint32_t index, kea_world_object *out)
{
    kea_row row = kea_row_at(world, KEA_OBJECTS, index);
    memset(out, 0, sizeof *out);
    out->name = kea_row_string(&row, KEA_OBJECT_NAME);
    out->class_name = kea_row_string(&row, KEA_OBJECT_CLASS);
    out->shape = kea_row_below(&row, KEA_OBJECT_SHAPE, KEA_SHAPE_CAPSULE + 1);
    out->id = kea_row_word(&row, KEA_OBJECT_ID);
    out->visible = kea_row_below(&row, KEA_OBJECT_VISIBLE, 2);
    out->x = kea_row_float(&row, KEA_OBJECT_X);
    out->y = kea_row_float(&row, KEA_OBJECT_Y);
    out->width = kea_row_float(&row, KEA_OBJECT_WIDTH);
    out->height = kea_row_float(&row, KEA_OBJECT_HEIGHT);
    out->rotation = kea_row_float(&row, KEA_OBJECT_ROTATION);
    out->anchor_x = kea_row_float(&row, KEA_OBJECT_ANCHOR_X);
    out->anchor_y = kea_row_float(&row, KEA_OBJECT_ANCHOR_Y);
    out->cell = kea_row_cell(&row, KEA_OBJECT_CELL);
    out->text = kea_row_string(&row, KEA_OBJECT_TEXT);
    out->font = kea_row_string(&row, KEA_OBJECT_FONT);
    out->font_size = kea_row_word(&row, KEA_OBJECT_FONT_SIZE);
    out->text_color = kea_row_word(&row, KEA_OBJECT_TEXT_COLOR);
    out->text_style = kea_row_word(&row, KEA_OBJECT_TEXT_STYLE);
    out->text_align_x = kea_row_below(&row, KEA_OBJECT_TEXT_ALIGN_X, KEA_ALIGN_JUSTIFY + 1);
    out->text_align_y = kea_row_below(&row, KEA_OBJECT_TEXT_ALIGN_Y, KEA_ALIGN_END + 1);
    out->points = kea_row_range(&row, KEA_OBJECT_POINTS, KEA_POINTS);
    out->properties = kea_row_range(&row, KEA_OBJECT_PROPERTIES, KEA_PROPERTIES);
    return kea_row_finish(&row, out, sizeof *out);
}

kea_status kea_world_get_point(const kea_world *world, uint32_t index, kea_world_point *out)
{
    kea_row row = kea_row_at(world, KEA_POINTS, index);
    out->x = kea_row_float(&row, KEA_POINT_X);
    out->y = kea_row_float(&row, KEA_POINT_Y);
    return kea_row_finish(&row, out, sizeof *out);
}

kea_status kea_world_get_property(const kea_world *world, uint32_t index, kea_world_property *out)
{
    kea_row row = kea_row_at(world, KEA_PROPERTIES, index);
    uint64_t value = kea_row_long(&row, KEA_PROP_VALUE);
    memset(out, 0, sizeof *out);
    out->name = kea_row_string(&row, KEA_PROP_NAME);
    out->custom_type = kea_row_string(&row, KEA_PROP_CUSTOM_TYPE);
    out->type = kea_row_below(&row, KEA_PROP_TYPE, KEA_PROPERTY_LIST + 1);
    out->text = kea_row_string(&row, KEA_PROP_TEXT);
    if (out->type == KEA_PROPERTY_CLASS || out->type == KEA_PROPERTY_LIST) {
        out->members = kea_row_range(&row, KEA_PROP_VALUE, KEA_PROPERTIES);
        kea_row_require(&row, !out->members.count || out->members.first > index);
    } else if (out->type == KEA_PROPERTY_FILE) {
        out->guid = value;
    } else if (out->type == KEA_PROPERTY_FLOAT) {
        memcpy(&out->number, &value, sizeof value);
    } else {
        out->integer = (int64_t)value;
        out->number = out->type == KEA_PROPERTY_INT ? (double)out->integer : 0;
    }
    return kea_row_finish(&row, out, sizeof *out);
}

kea_status kea_world_find_property(const kea_world *world, kea_range properties, const char *name,
                                   kea_world_property *out)
{
    uint32_t i;
    for (i = 0; i < properties.count; i++) {
        kea_status status = kea_world_get_property(world, properties.first + i, out);
        if (status != KEA_OK || strcmp(out->name, name) == 0)
            return status;
    }
    memset(out, 0, sizeof *out);
    return KEA_NOT_FOUND;
}
