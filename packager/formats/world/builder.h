/* What the parts of the map builder share. They all read the TMX form: JSON is turned into it.
 *
 * The first fault sticks in `has_failed`. After it, functions give harmless values and loops stop.
 */
#pragma once

#include "base/table.h"
#include "base/text.h"
#include "packager/formats/world/world.h"
#include "packager/formats/xml.h"
#include "runtime/kea.h"
#include "runtime/kea_world_format.h"

enum { KP_MOST_WORLD_CELLS = 1 << 26, KP_LARGEST_WORLD = 500000000, KP_FARTHEST_CELL = 1 << 30 };

/* A picture that tiles are cut from. */
typedef struct kp_tile_image {
    kp_import_cut cut;
    bool exists;
} kp_tile_image;

typedef struct kp_tileset {
    const kp_element *element, *offset, *property_list;
    kp_tile_image sheet;   /* with no name in a collection of images */
    size_t cut;            /* the sheet's index among the import's cuts, if it exists */
    const kp_table *tiles; /* from a tile's id to its element's index; it belongs to a memo */
    bool has_properties;   /* they are written once a tile is used */
    uint32_t properties[2];
} kp_tileset;

typedef struct kp_tileset_use {
    uint32_t first_gid;
    uint32_t tileset; /* KP_NONE for one that is built into the editor */
} kp_tileset_use;

/* A map, tileset or template file, as one import sees it. */
typedef struct kp_tiled_file {
    const kp_xml *xml; /* belongs to a memo */
    const char *name;
    size_t size;
    KP_ARRAY(kp_tileset_use) tilesets; /* by first_gid */
    bool has_tilesets;
    uint32_t tileset; /* the one that it is, once read; else KP_NONE */
} kp_tiled_file;

typedef struct kp_used_tile {
    uint64_t guid;
    uint32_t width, height;
    uint32_t tileset;          /* KP_NONE for an image layer's picture */
    const kp_element *element; /* may be NULL */
} kp_used_tile;

typedef struct kp_world_builder {
    const kp_import_files *source;
    kp_import_memo *shared, *own; /* `own` lasts for one import, and holds the map */
    kp_import *out;
    kp_diag *diag;
    bool skips_cells, has_failed, is_isometric, is_infinite;
    KP_ARRAY(kp_tiled_file *) files;
    KP_ARRAY(kp_tileset) tilesets;
    KP_ARRAY(kp_used_tile) tiles;
    kp_table file_by_guid, file_by_document, source_by_guid, need_by_guid, tile_by_id;
    kp_buffer tables[KEA_WORLD_TABLE_COUNT];
    kp_pool strings;
    kp_indices string_offsets;
    uint64_t cells, bytes; /* so far, against the limits */
} kp_world_builder;

/* ---- values.c: attributes, which `element` may lack, or be NULL ---- */

void kp_world_fail(kp_world_builder *b, const kp_element *at, const char *cure, const char *format,
                   ...) KP_PRINTF(4, 5);
/* An attribute of a property whose file does not give its type. */
#define KP_GUESSED_TYPE "guessed type"

#define KP_SAVE_AGAIN "correct it, or save the file again in Tiled"

const char *kp_tiled_text(const kp_element *element, const char *name);
/* Fails if the attribute is absent. */
void kp_tiled_require(kp_world_builder *b, const kp_element *element, const char *name);
int64_t kp_tiled_integer(kp_world_builder *b, const kp_element *element, const char *name,
                         int64_t least, int64_t most, int64_t otherwise);
uint32_t kp_tiled_count(kp_world_builder *b, const kp_element *element, const char *name);
double kp_tiled_number(kp_world_builder *b, const kp_element *element, const char *name,
                       double otherwise);
/* The bits of a float. */
uint32_t kp_tiled_float(kp_world_builder *b, const kp_element *element, const char *name,
                        float otherwise);
uint32_t kp_float_bits(float value);
bool kp_tiled_flag(kp_world_builder *b, const kp_element *element, const char *name,
                   bool otherwise);
uint32_t kp_tiled_color(kp_world_builder *b, const kp_element *element, const char *name,
                        uint32_t otherwise);
/* The value's place among `choices`, which are divided by spaces. */
uint32_t kp_tiled_choice(kp_world_builder *b, const kp_element *element, const char *name,
                         const char *choices, uint32_t otherwise);
/* The place of `word` among `words`, which are divided by spaces; or KP_NONE. */
uint32_t kp_find_word(const char *words, const char *word);
/* Tiled has called it both `class` and `type`. NULL if absent. */
const char *kp_tiled_class(const kp_element *element);

/* ---- tables.c: the output ---- */

/* Counts work against KP_LARGEST_WORLD. */
void kp_world_spend(kp_world_builder *b, const kp_element *at, size_t bytes);
uint32_t kp_world_count(const kp_world_builder *b, kea_world_table table);
void kp_world_add(kp_world_builder *b, const kp_element *at, kea_world_table table,
                  const uint32_t *words);
/* Sets two words to the records added since there were `first`. */
void kp_world_range(const kp_world_builder *b, kea_world_table table, uint32_t first,
                    uint32_t *range);
/* NULL counts as "". */
uint32_t kp_world_string(kp_world_builder *b, const char *text);
void kp_world_need_name(kp_world_builder *b, kp_place place, const char *name);
void kp_world_join(kp_world_builder *b, uint32_t *header);

/* ---- files.c ---- */

kp_tiled_file *kp_tiled_file_of(const kp_world_builder *b, const kp_element *element);
/* Where the element is, with an asset's name for the file. */
kp_place kp_tiled_place(const kp_world_builder *b, const kp_element *element);
/* Lists an asset that exists among the map's sources, once. */
void kp_world_add_source(kp_world_builder *b, kp_place place, const char *name);
/* What `load` makes of an element, which is worked out once for all the maps that share its file.
 * `load` is given a kp_tiled_study. */
typedef struct kp_tiled_study {
    kp_world_builder *b;
    const kp_element *element;
} kp_tiled_study;
const void *kp_tiled_study_once(kp_tiled_study study, const char *topic, kp_memo_loader *load,
                                void (*release)(void *));
/* The size of an image that exists. */
kp_image kp_tiled_measure(kp_world_builder *b, const char *name);
/* The asset's name for a path written in that element's file. */
const char *kp_tiled_resolve(kp_world_builder *b, const kp_element *at, const char *path);
/* The root, which must be a `kind`; or NULL. `from` is NULL for the map. */
const kp_element *kp_tiled_open(kp_world_builder *b, const kp_element *from, const char *name,
                                const char *kind);

/* ---- from_json.c ---- */

/* `text` is UTF-8. The root is named by its "type", or else `kind`. */
bool kp_tiled_from_json(const char *path, const kp_buffer *text, const char *kind, kp_xml *out,
                        kp_diag *diag);

/* ---- dropped.c ---- */

/* Warns of what the files hold that an sswm has no place for, once for each kind. */
void kp_warn_of_dropped(kp_world_builder *b);

/* ---- tilesets.c ---- */

/* Reads those that a map or template lists, once. */
void kp_read_tilesets(kp_world_builder *b, const kp_element *root);
/* Adds a cut for each tile that has an image of its own. */
void kp_cut_collection(kp_world_builder *b, const kp_element *tileset);
/* The cell for a GID with its flags, as numbered in that element's file. */
uint32_t kp_use_gid(kp_world_builder *b, const kp_element *at, uint32_t gid);
/* The tile's index for an image layer's <image>, or KEA_WORLD_NONE. */
uint32_t kp_use_picture(kp_world_builder *b, const kp_element *image);
uint32_t kp_use_tile(kp_world_builder *b, const kp_element *at, uint32_t tileset, uint32_t id);

/* ---- cells.c, objects.c, properties.c: each adds records and sets the words that name them ----
 */

void kp_add_layer_cells(kp_world_builder *b, const kp_element *layer, uint32_t *words);
void kp_add_objects(kp_world_builder *b, const kp_element *group, uint32_t *range);
/* Both are <properties>, or NULL. Those of `own` win over those of `inherited`. */
void kp_add_properties(kp_world_builder *b, const kp_element *own, const kp_element *inherited,
                       uint32_t *range);
