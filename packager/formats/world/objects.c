/* Objects, with their templates applied. */
#include "packager/formats/world/builder.h"

#include <float.h>
#include <math.h>

typedef struct object {
    const kp_element *own, *base; /* `base` is its template's, or NULL */
} object;

/* The one of the two whose attribute counts. */
static const kp_element *holder(object o, const char *name)
{
    return kp_attribute(o.own, name) || !o.base ? o.own : o.base;
}

static const kp_element *read_template(kp_world_builder *b, const kp_element *element)
{
    const char *path = kp_tiled_text(element, "template");
    const kp_element *root =
        *path ? kp_tiled_open(b, element, kp_tiled_resolve(b, element, path), "template") : NULL;
    if (!root)
        return NULL;
    kp_world_spend(b, element, kp_tiled_file_of(b, root)->size);
    kp_read_tilesets(b, root);
    const kp_element *base = kp_child(root, "object");
    if (!base)
        kp_world_fail(b, root, KP_SAVE_AGAIN, "the template has no object");
    return base;
}

/* Reads a number that one of `enders`, or the end of the text, follows. */
static bool read_coordinate(const char **text, const char *enders, uint32_t *out)
{
    char *end;
    double value = strtod(*text, &end);
    if (end == *text || !(fabs(value) <= FLT_MAX) || !strchr(enders, *end))
        return false;
    *out = kp_float_bits((float)value);
    *text = end + (*end != 0);
    return true;
}

static void add_points(kp_world_builder *b, const kp_element *shape, uint32_t *range)
{
    uint32_t first = kp_world_count(b, KEA_POINTS);
    const char *text = kp_tiled_text(shape, "points");
    while (text[strspn(text, " ")] && !b->has_failed) {
        uint32_t point[KEA_POINT_WORDS];
        const char *start = text;
        if (read_coordinate(&text, ",", point + KEA_POINT_X) &&
            read_coordinate(&text, " ", point + KEA_POINT_Y))
            kp_world_add(b, shape, KEA_POINTS, point);
        else
            kp_world_fail(b, shape, KP_SAVE_AGAIN, "the %s's points must be pairs X,Y, not '%.20s'",
                          shape->name, start);
    }
    kp_world_range(b, KEA_POINTS, first, range);
}

static void read_text(kp_world_builder *b, const kp_element *text, uint32_t *words)
{
    /* In the order of the KEA_TEXT_ bits. */
    static const char *const styles[] = {"bold",      "italic", "underline",
                                         "strikeout", "wrap",   "kerning"};
    const char *font = kp_attribute(text, "fontfamily");
    words[KEA_OBJECT_TEXT] = kp_world_string(b, text->text);
    words[KEA_OBJECT_FONT] = kp_world_string(b, font ? font : "sans-serif");
    words[KEA_OBJECT_FONT_SIZE] =
        (uint32_t)kp_tiled_integer(b, text, "pixelsize", 0, INT32_MAX, 16);
    words[KEA_OBJECT_TEXT_COLOR] = kp_tiled_color(b, text, "color", 0xff000000);
    for (uint32_t i = 0; i < KP_COUNT(styles); i++)
        if (kp_tiled_flag(b, text, styles[i], 1u << i == KEA_TEXT_KERNING))
            words[KEA_OBJECT_TEXT_STYLE] |= 1u << i;
    words[KEA_OBJECT_TEXT_ALIGN_X] =
        kp_tiled_choice(b, text, "halign", "left center right justify", 0);
    words[KEA_OBJECT_TEXT_ALIGN_Y] = kp_tiled_choice(b, text, "valign", "top center bottom", 0);
}

/* False if the element names none. */
static bool read_shape(kp_world_builder *b, const kp_element *element, uint32_t *words)
{
    static const char *const names[] = {
        [KEA_SHAPE_ELLIPSE] = "ellipse", [KEA_SHAPE_POINT] = "point",
        [KEA_SHAPE_POLYGON] = "polygon", [KEA_SHAPE_POLYLINE] = "polyline",
        [KEA_SHAPE_TEXT] = "text",       [KEA_SHAPE_CAPSULE] = "capsule"};
    for (uint32_t kind = 0; kind < KP_COUNT(names); kind++) {
        const kp_element *shape = names[kind] ? kp_child(element, names[kind]) : NULL;
        if (!shape)
            continue;
        words[KEA_OBJECT_SHAPE] = kind;
        if (kind == KEA_SHAPE_TEXT)
            read_text(b, shape, words);
        else if (kind == KEA_SHAPE_POLYGON || kind == KEA_SHAPE_POLYLINE)
            add_points(b, shape, words + KEA_OBJECT_POINTS);
        return true;
    }
    return false;
}

static void read_tile(kp_world_builder *b, uint32_t *words)
{
    enum { BOTTOM_LEFT = 6, BOTTOM = 7, UNSPECIFIED = 9 };
    kp_used_tile tile = b->tiles.items[(words[KEA_OBJECT_CELL] & KEA_CELL_MASK) - 1];
    uint32_t anchor = kp_tiled_choice(
        b, b->tilesets.items[tile.tileset].element, "objectalignment",
        "topleft top topright left center right bottomleft bottom bottomright unspecified",
        UNSPECIFIED);
    if (anchor == UNSPECIFIED)
        anchor = b->is_isometric ? BOTTOM : BOTTOM_LEFT;
    uint32_t column = anchor % 3, row = anchor / 3;
    words[KEA_OBJECT_SHAPE] = KEA_SHAPE_TILE;
    words[KEA_OBJECT_ANCHOR_X] = kp_float_bits((float)column / 2);
    words[KEA_OBJECT_ANCHOR_Y] = kp_float_bits((float)row / 2);
    if (!words[KEA_OBJECT_WIDTH])
        words[KEA_OBJECT_WIDTH] = kp_float_bits((float)tile.width);
    if (!words[KEA_OBJECT_HEIGHT])
        words[KEA_OBJECT_HEIGHT] = kp_float_bits((float)tile.height);
}

static void add_object(kp_world_builder *b, const kp_element *element)
{
    /* In the order of their words, from KEA_OBJECT_X. */
    static const char *const measures[] = {"x", "y", "width", "height", "rotation"};
    object o = {element, read_template(b, element)};
    uint32_t words[KEA_OBJECT_WORDS] = {0};
    const char *class_name = kp_tiled_class(o.own);
    words[KEA_OBJECT_NAME] = kp_world_string(b, kp_attribute(holder(o, "name"), "name"));
    words[KEA_OBJECT_CLASS] =
        kp_world_string(b, class_name && *class_name ? class_name : kp_tiled_class(o.base));
    words[KEA_OBJECT_ID] = kp_tiled_count(b, o.own, "id");
    words[KEA_OBJECT_VISIBLE] = kp_tiled_flag(b, holder(o, "visible"), "visible", true);
    for (size_t i = 0; i < KP_COUNT(measures); i++)
        words[KEA_OBJECT_X + i] = kp_tiled_float(b, holder(o, measures[i]), measures[i], 0);
    const kp_element *tiled = holder(o, "gid");
    words[KEA_OBJECT_CELL] =
        kp_use_gid(b, tiled, (uint32_t)kp_tiled_integer(b, tiled, "gid", 0, UINT32_MAX, 0));
    if (words[KEA_OBJECT_CELL])
        read_tile(b, words);
    else if (!read_shape(b, o.own, words))
        read_shape(b, o.base, words);
    kp_add_properties(b, kp_child(o.own, "properties"), kp_child(o.base, "properties"),
                      words + KEA_OBJECT_PROPERTIES);
    kp_world_add(b, element, KEA_OBJECTS, words);
}

void kp_add_objects(kp_world_builder *b, const kp_element *group, uint32_t *range)
{
    uint32_t first = kp_world_count(b, KEA_OBJECTS);
    KP_EACH_CHILD (element, group, "object")
        if (!b->has_failed)
            add_object(b, element);
    kp_world_range(b, KEA_OBJECTS, first, range);
}
