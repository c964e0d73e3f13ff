/* The bytes of an sswm, shared by its reader and its builder. See docs/world_format.md.
 * Each enumeration numbers one record's 32-bit words and ends with their count. A range, and a
 * 64-bit value, take two words. */
#ifndef KEA_WORLD_FORMAT_H
#define KEA_WORLD_FORMAT_H

#include "kea_format.h"

enum { KEA_WORLD_MAGIC = 0x4d575353, KEA_WORLD_VERSION = 1 };

typedef enum kea_world_table {
    KEA_LAYERS,
    KEA_CHUNKS,
    KEA_TILES,
    KEA_FRAMES,
    KEA_OBJECTS,
    KEA_POINTS,
    KEA_PROPERTIES,
    KEA_WORLD_STRINGS,
    KEA_WORLD_TABLE_COUNT
} kea_world_table;

enum {
    KEA_MAP_MAGIC,
    KEA_MAP_VERSION,
    KEA_MAP_TABLES, /* an offset and a count for each */
    KEA_MAP_WIDTH = KEA_MAP_TABLES + 2 * KEA_WORLD_TABLE_COUNT,
    KEA_MAP_HEIGHT,
    KEA_MAP_TILE_WIDTH,
    KEA_MAP_TILE_HEIGHT,
    KEA_MAP_ORIENTATION,
    KEA_MAP_RENDER_ORDER,
    KEA_MAP_INFINITE,
    KEA_MAP_STAGGER_X,
    KEA_MAP_STAGGER_EVEN,
    KEA_MAP_HEX_SIDE,
    KEA_MAP_BACKGROUND,
    KEA_MAP_PARALLAX_X,
    KEA_MAP_PARALLAX_Y,
    KEA_MAP_CLASS,
    KEA_MAP_PROPERTIES,
    KEA_MAP_WORDS = KEA_MAP_PROPERTIES + 2
};

enum {
    KEA_LAYER_NAME,
    KEA_LAYER_CLASS,
    KEA_LAYER_KIND,
    KEA_LAYER_ID,
    KEA_LAYER_PARENT,
    KEA_LAYER_VISIBLE,
    KEA_LAYER_OPACITY,
    KEA_LAYER_OFFSET_X,
    KEA_LAYER_OFFSET_Y,
    KEA_LAYER_PARALLAX_X,
    KEA_LAYER_PARALLAX_Y,
    KEA_LAYER_TINT,
    KEA_LAYER_X,
    KEA_LAYER_Y,
    KEA_LAYER_WIDTH,
    KEA_LAYER_HEIGHT,
    KEA_LAYER_TOP_DOWN,
    KEA_LAYER_IMAGE,
    KEA_LAYER_REPEAT_X,
    KEA_LAYER_REPEAT_Y,
    KEA_LAYER_PROPERTIES,
    KEA_LAYER_CHUNKS = KEA_LAYER_PROPERTIES + 2,
    KEA_LAYER_OBJECTS = KEA_LAYER_CHUNKS + 2,
    KEA_LAYER_WORDS = KEA_LAYER_OBJECTS + 2
};

/* A cell is 0 if empty, else its tile's index plus 1, with the flips in the top four bits. */
enum { KEA_CHUNK_SIDE = 16, KEA_FLIPS_SHIFT = 28, KEA_CELL_MASK = (1 << KEA_FLIPS_SHIFT) - 1 };

enum {
    KEA_CHUNK_X,
    KEA_CHUNK_Y,
    KEA_CHUNK_CELLS,
    KEA_CHUNK_WORDS = KEA_CHUNK_CELLS + KEA_CHUNK_SIDE * KEA_CHUNK_SIDE
};

enum {
    KEA_TILE_GUID,
    KEA_TILE_CLASS = KEA_TILE_GUID + 2,
    KEA_TILE_WIDTH,
    KEA_TILE_HEIGHT,
    KEA_TILE_OFFSET_X,
    KEA_TILE_OFFSET_Y,
    KEA_TILE_FITS_GRID,
    KEA_TILE_KEEPS_ASPECT,
    KEA_TILE_PROPERTIES,
    KEA_TILE_SET_PROPERTIES = KEA_TILE_PROPERTIES + 2,
    KEA_TILE_SHAPES = KEA_TILE_SET_PROPERTIES + 2,
    KEA_TILE_FRAMES = KEA_TILE_SHAPES + 2,
    KEA_TILE_WORDS = KEA_TILE_FRAMES + 2
};

enum { KEA_FRAME_TILE, KEA_FRAME_DURATION, KEA_FRAME_WORDS };

enum {
    KEA_OBJECT_NAME,
    KEA_OBJECT_CLASS,
    KEA_OBJECT_SHAPE,
    KEA_OBJECT_ID,
    KEA_OBJECT_VISIBLE,
    KEA_OBJECT_X,
    KEA_OBJECT_Y,
    KEA_OBJECT_WIDTH,
    KEA_OBJECT_HEIGHT,
    KEA_OBJECT_ROTATION,
    KEA_OBJECT_ANCHOR_X,
    KEA_OBJECT_ANCHOR_Y,
    KEA_OBJECT_CELL,
    KEA_OBJECT_TEXT,
    KEA_OBJECT_FONT,
    KEA_OBJECT_FONT_SIZE,
    KEA_OBJECT_TEXT_COLOR,
    KEA_OBJECT_TEXT_STYLE,
    KEA_OBJECT_TEXT_ALIGN_X,
    KEA_OBJECT_TEXT_ALIGN_Y,
    KEA_OBJECT_POINTS,
    KEA_OBJECT_PROPERTIES = KEA_OBJECT_POINTS + 2,
    KEA_OBJECT_WORDS = KEA_OBJECT_PROPERTIES + 2
};

enum { KEA_POINT_X, KEA_POINT_Y, KEA_POINT_WORDS };

enum {
    KEA_PROP_NAME,
    KEA_PROP_CUSTOM_TYPE,
    KEA_PROP_TYPE,
    KEA_PROP_TEXT,
    KEA_PROP_VALUE,
    KEA_PROP_WORDS = KEA_PROP_VALUE + 2
};

/* In bytes. The strings are counted by the byte. */
KEA_INLINE size_t kea_world_record_size(kea_world_table table)
{
    static const size_t words[] = {KEA_LAYER_WORDS, KEA_CHUNK_WORDS,  KEA_TILE_WORDS,
                                   KEA_FRAME_WORDS, KEA_OBJECT_WORDS, KEA_POINT_WORDS,
                                   KEA_PROP_WORDS};
    return table == KEA_WORLD_STRINGS ? 1 : 4 * words[table];
}

/* Sorts as chunks do: by y, then by x, both signed. */
KEA_INLINE uint64_t kea_chunk_key(uint32_t x, uint32_t y)
{
    return (uint64_t)(y ^ 0x80000000u) << 32 | (x ^ 0x80000000u);
}

/* The first row or column of the chunk that holds this one. */
KEA_INLINE uint32_t kea_chunk_start(uint32_t position)
{
    return position - position % KEA_CHUNK_SIDE;
}

/* The word of its chunk that holds a cell. */
KEA_INLINE size_t kea_cell_word(uint32_t x, uint32_t y)
{
    return KEA_CHUNK_CELLS + y % KEA_CHUNK_SIDE * KEA_CHUNK_SIDE + x % KEA_CHUNK_SIDE;
}

#endif
