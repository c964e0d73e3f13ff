/* Finds what a map's files hold that is neither built in nor for the editor alone. */
#include "packager/formats/world/builder.h"

#define LAYER                                                                                      \
    "id name class visible opacity offsetx offsety parallaxx parallaxy tintcolor x y "             \
    "width height properties locked "
#define LAYERS "layer objectgroup imagelayer group "
#define JSON_IMAGE "image imagewidth imageheight transparentcolor "
#define VERSIONS "version tiledversion "
#define PROPERTY "name type propertytype value properties item"

/* The attributes and children that each element may have, in XML or in JSON. What lies within an
 * element that has no row is not looked at. */
static const struct known {
    const char *element, *parts;
} known[] = {
    {"map", VERSIONS LAYERS
     "class orientation renderorder width height tilewidth tileheight "
     "infinite hexsidelength staggeraxis staggerindex backgroundcolor parallaxoriginx "
     "parallaxoriginy properties tileset compressionlevel nextlayerid nextobjectid "
     "editorsettings"},
    {"tileset", VERSIONS JSON_IMAGE
     "firstgid source name tilewidth tileheight spacing margin "
     "tilecount columns objectalignment tilerendersize fillmode tileoffset properties "
     "tile backgroundcolor grid terrains terraintypes wangsets transformations "
     "editorsettings"},
    {"tile", JSON_IMAGE "id gid type class x y width height properties objectgroup animation "
                        "probability terrain"},
    {"tileoffset", "x y"},
    {"image", "source trans width height format"},
    {"animation", "frame"},
    {"frame", "tileid duration"},
    {"layer", LAYER "data encoding compression startx starty"},
    {"data", "encoding compression chunk tile"},
    {"chunk", "x y width height tile"},
    {"objectgroup", LAYER "draworder object color"},
    {"imagelayer", LAYER JSON_IMAGE "repeatx repeaty"},
    {"group", LAYER LAYERS},
    {"template", VERSIONS "tileset object"},
    {"object", "id name type class x y width height rotation gid visible template properties "
               "ellipse point capsule polygon polyline text"},
    {"polygon", "points"},
    {"polyline", "points"},
    {"text", "text fontfamily pixelsize color bold italic underline strikeout wrap kerning halign "
             "valign"},
    {"properties", "property"},
    {"property", PROPERTY},
    {"item", PROPERTY},
};

static const char *parts_of(const kp_element *element)
{
    /* Of the group that holds a tile's collision shapes, only the shapes are built in. */
    if (element->parent && kp_equal(element->parent->name, "tile") &&
        kp_equal(element->name, "objectgroup"))
        return "id name visible x y width height draworder object color";
    for (size_t i = 0; i < KP_COUNT(known); i++)
        if (kp_equal(element->name, known[i].element))
            return known[i].parts;
    return NULL;
}

/* Whether leaving it out changes nothing, or it is not Tiled's. */
static bool is_idle(const char *name, const char *value)
{
    return !*value || kp_equal(name, KP_GUESSED_TYPE) || kp_starts_with(name, "xmlns") ||
           strchr(name, ':') || (kp_equal(name, "opacity") && strtod(value, NULL) == 1) ||
           (kp_equal(name, "mode") && kp_equal(value, "normal")) ||
           (kp_starts_with(name, "skew") && strtod(value, NULL) == 0);
}

/* The first place of each kind of thing that a file has to no purpose. */
typedef struct dropped {
    kp_pool kinds;
    KP_ARRAY(const kp_element *) places;
} dropped;

static void note(dropped *found, const kp_element *owner, const char *part, const kp_element *at)
{
    kp_buffer what = {0};
    kp_append_format(&what, "the %s's '%.60s'", owner->name, part);
    if (kp_pool_add(&found->kinds, what.data, what.size) == found->places.count)
        KP_PUSH(&found->places, at);
    kp_buffer_free(&what);
}

/* Recurses no deeper than KP_DEEPEST_XML. */
static void check(dropped *found, const kp_element *element)
{
    const char *parts = parts_of(element);
    if (!parts)
        return;
    for (const char *const *pair = element->attributes; *pair; pair += 2)
        if (kp_find_word(parts, pair[0]) == KP_NONE && !is_idle(pair[0], pair[1]))
            note(found, element, pair[0], element);
    for (const kp_element *child = element->first_child; child; child = child->next)
        if (kp_find_word(parts, child->name) != KP_NONE)
            check(found, child);
        else if (child->first_child || !kp_equal(child->name, "properties"))
            note(found, element, child->name, child);
}

static void *load_dropped(const void *study)
{
    dropped *found = kp_alloc(1, sizeof *found);
    check(found, ((const kp_tiled_study *)study)->element);
    return found;
}

static void free_dropped(void *value)
{
    dropped *found = value;
    kp_pool_free(&found->kinds);
    free((void *)found->places.items);
    free(found);
}

void kp_warn_of_dropped(kp_world_builder *b)
{
    kp_pool said = {0};
    KP_EACH (file, &b->files) {
        const dropped *found =
            kp_tiled_study_once((kp_tiled_study){b, (*file)->xml->elements.items[0]}, "dropped",
                                load_dropped, free_dropped);
        for (size_t i = 0; i < found->places.count; i++) {
            const char *what = found->kinds.strings.items[i];
            size_t count = said.strings.count;
            if (kp_pool_add(&said, what, strlen(what)) != count)
                continue;
            kp_warn(b->diag, kp_element_place(found->places.items[i]),
                    "%s is left out: an sswm has no place for it", what);
            kp_set_cure(b->diag, "remove it, or say it in a custom property");
        }
    }
    kp_pool_free(&said);
}
