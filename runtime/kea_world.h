/* The part of kea.h for world maps. Include kea.h, not this. */
#ifndef KEA_WORLD_H
#define KEA_WORLD_H

/* ---- World maps ----
 *
 * An sswm is read in place, from the bytes that kea_view or kea_read gave, at any alignment. They
 * must outlive the kea_world and every string that it gives. Nothing here allocates. Each function
 * checks what it reads and returns KEA_DAMAGED if that is out of bounds; an index past its table is
 * KEA_BAD_ARGUMENT. On failure `*out` is zeroed.
 *
 * Positions are in pixels, with y downwards. Colours are 0xAARRGGBB. No string is NULL. */

#define KEA_WORLD_NONE UINT32_MAX /* no layer, or no tile */

/* The indices from `first` up to, but without, `first + count`. */
typedef struct kea_range {
    uint32_t first, count;
} kea_range;

enum { KEA_ORTHOGONAL, KEA_ISOMETRIC, KEA_STAGGERED, KEA_HEXAGONAL };
enum { KEA_RIGHT_DOWN, KEA_RIGHT_UP, KEA_LEFT_DOWN, KEA_LEFT_UP };

typedef struct kea_world {
    const void *bytes;
    size_t size;
    uint32_t width, height; /* in cells. If `infinite`, go by each layer's bounds instead. */
    uint32_t tile_width, tile_height;
    uint32_t orientation, render_order; /* of the two lists above */
    uint32_t infinite;
    uint32_t stagger_x;    /* 1 if columns are shifted, 0 if rows are */
    uint32_t stagger_even; /* 1 if the even ones are, 0 if the odd ones */
    uint32_t hex_side;
    uint32_t background; /* 0 for none */
    float parallax_origin_x, parallax_origin_y;
    const char *class_name;
    kea_range properties;
    uint32_t layer_count, tile_count;
    uint64_t reserved[4];
} kea_world;

/* KEA_WRONG_TYPE if the bytes are no sswm. There is nothing to close. */
kea_status kea_world_open(const void *bytes, size_t size, kea_world *out);

enum { KEA_TILE_LAYER, KEA_OBJECT_LAYER, KEA_IMAGE_LAYER, KEA_GROUP_LAYER };

/* Visibility, opacity, offset, parallax and tint are the layer's own: a group's apply on top. */
typedef struct kea_world_layer {
    const char *name, *class_name;
    uint32_t kind, id;
    uint32_t parent; /* the index of its group, always lower than its own; or KEA_WORLD_NONE */
    uint32_t visible;
    float opacity, offset_x, offset_y, parallax_x, parallax_y;
    uint32_t tint; /* white for none */
    kea_range properties;
    int32_t x, y; /* with `width` and `height`, the least box of cells that holds its tiles */
    uint32_t width, height;
    kea_range chunks, objects;
    uint32_t top_down; /* 1 if its objects are drawn in order of y, 0 if as listed */
    uint32_t image;    /* an image layer's picture, as a tile's index; or KEA_WORLD_NONE */
    uint32_t repeat_x, repeat_y;
    uint64_t reserved[4];
} kea_world_layer;

/* Layers are in drawing order, the bottom one first. kea_world_find_layer gives the first with
 * that exact name, or KEA_NOT_FOUND. */
kea_status kea_world_get_layer(const kea_world *world, uint32_t index, kea_world_layer *out);
kea_status kea_world_find_layer(const kea_world *world, const char *name, kea_world_layer *out);

/* Swap x and y first, then mirror. On a hexagonal map KEA_FLIP_DIAGONAL turns by 60 degrees. */
enum { KEA_TURN_120 = 1, KEA_FLIP_DIAGONAL = 2, KEA_FLIP_VERTICAL = 4, KEA_FLIP_HORIZONTAL = 8 };

typedef struct kea_world_cell {
    uint32_t tile; /* for kea_world_get_tile; KEA_WORLD_NONE if the cell is empty */
    uint32_t flips;
} kea_world_cell;

/* Any position may be asked for: outside the layer, cells are empty. */
kea_status kea_world_get_cell(const kea_world *world, const kea_world_layer *layer, int32_t x,
                              int32_t y, kea_world_cell *out);

/* A square of cells that holds a tile. Going by `layer.chunks` skips a map's empty space. */
typedef struct kea_world_chunk {
    int32_t x, y;
    uint32_t side;
} kea_world_chunk;

kea_status kea_world_get_chunk(const kea_world *world, uint32_t index, kea_world_chunk *out);

/* In a cell, a tile's bottom left corner lies on the cell's, moved by the offset. */
typedef struct kea_world_tile {
    uint64_t guid; /* of the asset with its pixels */
    const char *class_name;
    uint32_t width, height;
    int32_t offset_x, offset_y;
    uint32_t fits_grid;    /* 1 if it is scaled to the cell's size */
    uint32_t keeps_aspect; /* 1 if scaling keeps its proportions */
    kea_range properties, tileset_properties;
    kea_range shapes; /* for collisions: objects, placed from the tile's top left corner */
    kea_range frames; /* none unless it is animated */
    uint64_t reserved[4];
} kea_world_tile;

/* The `tile_count` tiles are those that the map uses, and no others. */
kea_status kea_world_get_tile(const kea_world *world, uint32_t index, kea_world_tile *out);

typedef struct kea_world_frame {
    uint32_t tile, duration; /* in milliseconds */
} kea_world_frame;

kea_status kea_world_get_frame(const kea_world *world, uint32_t index, kea_world_frame *out);

/* The index of the tile that shows in place of `tile` at that time: itself, if not animated. */
kea_status kea_world_animate(const kea_world *world, uint32_t tile, uint64_t milliseconds,
                             uint32_t *out);

enum {
    KEA_SHAPE_RECTANGLE,
    KEA_SHAPE_ELLIPSE,
    KEA_SHAPE_POINT,
    KEA_SHAPE_POLYGON,
    KEA_SHAPE_POLYLINE,
    KEA_SHAPE_TEXT,
    KEA_SHAPE_TILE,
    KEA_SHAPE_CAPSULE
};
enum {
    KEA_TEXT_BOLD = 1,
    KEA_TEXT_ITALIC = 2,
    KEA_TEXT_UNDERLINE = 4,
    KEA_TEXT_STRIKEOUT = 8,
    KEA_TEXT_WRAP = 16,
    KEA_TEXT_KERNING = 32
};
enum { KEA_ALIGN_START, KEA_ALIGN_CENTER, KEA_ALIGN_END, KEA_ALIGN_JUSTIFY };

/* With its template applied. */
typedef struct kea_world_object {
    const char *name, *class_name;
    uint32_t shape, id, visible;
    float x, y, width, height;
    float rotation;           /* in degrees, clockwise about x, y */
    float anchor_x, anchor_y; /* where x, y lies in it, as fractions: 0, 0 unless it is a tile */
    kea_world_cell cell;      /* of a tile */
    kea_range points;         /* of a polygon or polyline, from x, y */
    kea_range properties;     /* a tile's own are not repeated here */
    const char *text, *font;
    uint32_t font_size, text_color, text_style, text_align_x, text_align_y;
    uint64_t reserved[4];
} kea_world_object;

kea_status kea_world_get_object(const kea_world *world, uint32_t index, kea_world_object *out);

typedef struct kea_world_point {
    float x, y;
} kea_world_point;

kea_status kea_world_get_point(const kea_world *world, uint32_t index, kea_world_point *out);

enum {
    KEA_PROPERTY_STRING, /* in `text` */
    KEA_PROPERTY_INT,    /* in `integer` and `number` */
    KEA_PROPERTY_FLOAT,  /* in `number` */
    KEA_PROPERTY_BOOL,   /* in `integer` */
    KEA_PROPERTY_COLOR,  /* in `integer`; 0 if unset */
    KEA_PROPERTY_FILE,   /* in `guid`, and the map needs it; 0 if unset. A URL is in `text`. */
    KEA_PROPERTY_OBJECT, /* an object's id, in `integer`; 0 if unset */
    KEA_PROPERTY_CLASS,  /* in `members` */
    KEA_PROPERTY_LIST    /* in `members`, which have no names */
};

typedef struct kea_world_property {
    const char *name;
    const char *custom_type; /* the name of its class or enum */
    uint32_t type;
    const char *text;
    int64_t integer;
    double number;
    uint64_t guid;
    kea_range members; /* properties too, always at higher indices */
    uint64_t reserved[4];
} kea_world_property;

/* kea_world_find_property gives the one with that exact name, or KEA_NOT_FOUND. */
kea_status kea_world_get_property(const kea_world *world, uint32_t index, kea_world_property *out);
kea_status kea_world_find_property(const kea_world *world, kea_range properties, const char *name,
                                   kea_world_property *out);

#endif
