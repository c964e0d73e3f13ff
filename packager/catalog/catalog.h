/* Every asset of a project, with what the `import` rules say about it. */
#pragma once

#include "base/links.h"
#include "kea.h"
#include "packager/action/action.h"
#include "packager/types/type.h"

enum { KP_MOST_PIECES = 262144 };

/* One way in which an image is divided: by a grid, by an atlas's frames, or as one region. Assets
 * are named here by GUID, since cutting moves their indices. */
typedef struct kp_cut {
    uint64_t image;
    uint64_t source; /* the atlas or the first map that gives it; 0 if a rule does */
    bool is_from_map;
    kp_place place;
    kp_place disputed; /* where another map gives the image another grid */
    kp_grid grid;      /* zero unless it is one */
    uint32_t columns;
    kp_color_key color_key;
    kp_guids pieces; /* in order */
} kp_cut;

typedef struct kp_piece {
    uint32_t sheet; /* the asset that it is cut from */
    uint32_t cut;   /* into kp_catalog.cuts */
    kp_frame frame; /* zero for an animation, which has no pixels */
} kp_piece;

typedef struct kp_asset {
    const char *name;
    const char *path;        /* of its source */
    const kp_source *source; /* for a piece, its sheet's */
    uint64_t guid;
    kp_few_indices tags;         /* into kp_catalog.tags */
    kp_few_indices rules;        /* those that give it references, or options for scanning */
    const kp_cooker_names *cook; /* NULL if it has no cooker */
    const char *new_name;    /* if one renames it; `guid` is then of that. Either name finds it. */
    const kp_recipe *recipe; /* NULL if no rule gives one */
    kp_piece *piece;         /* NULL unless it is one */
    uint32_t type;           /* a KEA_TYPE_; 0 if no rule gives one: see kp_detect_type */
    bool has_ids, is_scanned;
    bool was_read; /* by a tag function, or to cut: its bytes matter to every SKU */
} kp_asset;

typedef struct kp_tag {
    uint64_t guid;
    uint32_t key; /* into kp_catalog.keys */
    const char *value;
    kp_indices assets; /* ascending; empty if later rules replaced it everywhere */
} kp_tag;

typedef struct kp_tag_key {
    uint64_t guid;
    const char *name;
    kp_indices tags; /* those that an asset has, or that tags.ket lists */
} kp_tag_key;

/* What a `set` selects. A pack keeps it as a tag of each member, with KEA_SET_KEY for its key. */
typedef struct kp_asset_set {
    const kp_set *declared;
    const char
        *value;    /* the digits of its name's GUID, since the name could tell of what is barred */
    uint64_t guid; /* of that pair, and of its ID */
    kp_indices assets; /* ascending */
} kp_asset_set;

typedef struct kp_tag_spelling {
    const char *key, *value;
} kp_tag_spelling;

typedef enum kp_reading_kind { KP_READ_TAGS, KP_READ_SIZE, KP_READ_FRAMES } kp_reading_kind;

/* An action that the catalog is built on. */
typedef struct kp_reading {
    kp_reading_kind kind;
    uint32_t source; /* a handle */
    uint32_t detail; /* the rule of a tag function, or the handle of an atlas's sheet */
    uint64_t value;  /* a hash of its result; 0 if that cannot be compared */
} kp_reading;
typedef KP_ARRAY(kp_reading) kp_readings;

typedef struct kp_imported {
    uint64_t guid;
    uint32_t type; /* of the asset, or of those that share the collection */
    bool is_collection;
    bool has_sound_cuts; /* a collection has passed kp_check_map_cuts */
    bool is_whole;       /* else `messages` has an error */
    kp_diag messages;
    kp_import import; /* without its bytes, which are the blob of `id` */
    kp_result_id id;
    uint64_t cuts_hash;
} kp_imported;

/* An asset's index is its place in one catalog. Its source's handle outlasts the catalog. */
typedef struct kp_catalog {
    const kp_project *project;
    const kp_sources *sources;
    kp_runner *runner;
    kp_sources *own_sources; /* after kp_open_catalog, which also made the runner */

    KP_ARRAY(kp_asset) assets; /* by name, ignoring ASCII case */
    KP_ARRAY(kp_tag) tags;
    KP_ARRAY(kp_tag_key) keys;
    KP_ARRAY(kp_asset_set) sets;
    KP_ARRAY(kp_cut) cuts;
    kp_table cut_by_guid; /* by an image's for its grid or frames, and by a region's own */
    kp_table declared_keys, declared_pairs; /* by GUID, into kp_project.declared_tags */
    const kp_tag_list *declared;
    kp_table asset_by_guid, tag_by_guid, key_by_guid, set_by_guid;
    KP_ARRAY(kp_tag_spelling) spellings; /* for kp_spelling_of: those unlike their tag's first */
    kp_table spelling_by_use;
    bool has_renames;
    bool tags_are_indexed; /* kp_tag.assets and kp_tag_key.tags are filled */
    kp_strings dangling;   /* names of links that lead nowhere, and `orphans`; sorted */
    kp_strings orphans;    /* names that have a record but no file, sorted */

    KP_ARRAY(kp_place) origins; /* see origins.h */
    kp_table origin_by_use;

    kp_readings readings;
    kp_readings ordered_tags; /* the calls of tag functions, from the first that keeps state */
    KP_ARRAY(kp_imported) imports;
    kp_table import_by_guid, collection_by_guid;
    struct kp_finder *finder;
    kp_links readers; /* of each source; made by the first update */
    kp_arena arena;
} kp_catalog;

/* Of the runner's sources. The catalog must be freed whether or not this succeeds, and is void once
 * the sources have new names. */
bool kp_build_catalog(kp_catalog *catalog, const kp_project *project, kp_runner *runner,
                      kp_diag *diag);

/* The same, with a listing of its own and no cache. */
bool kp_open_catalog(kp_catalog *catalog, const kp_project *project, kp_diag *diag);

/* The same again, but of the bare files, with no rule applied. */
bool kp_open_file_catalog(kp_catalog *catalog, const kp_project *project, kp_diag *diag);
void kp_free_catalog(kp_catalog *catalog);

/* Takes in edits of the sources with these handles, and appends the assets whose own references may
 * have changed. False means that the catalog must be built again. */
bool kp_update_catalog(kp_catalog *catalog, const kp_indices *edited, kp_indices *changed);

/* Puts the interpreter for KP_IN_ORDER in the state that the tag functions left it in. */
bool kp_restore_script_state(const kp_catalog *catalog, kp_diag *diag);

/* These ignore ASCII case, and give KP_NONE when there is none. */
uint32_t kp_find_asset(const kp_catalog *catalog, const char *name);
uint32_t kp_find_key(const kp_catalog *catalog, const char *key);
uint32_t kp_find_tag(const kp_catalog *catalog, const char *key, const char *value);

/* A tag in the letter case that this asset was given it in. */
kp_tag_spelling kp_spelling_of(const kp_catalog *catalog, uint32_t asset, uint32_t tag);

/* Reads the start of the file if no rule gave a type. 0, with an error, if it cannot. */
uint32_t kp_detect_type(const kp_catalog *catalog, uint32_t index, kp_diag *diag);

/* Whether the catalog, or a choice by type, has depended on the asset's bytes. */
bool kp_was_read(const kp_catalog *catalog, uint32_t index);

/* Appends the whole source file, provided that it is as the catalog found it. */
bool kp_read_asset(const kp_catalog *catalog, uint32_t index, kp_buffer *out, kp_diag *diag);

static inline const kp_asset *kp_asset_by_guid(const kp_catalog *catalog, uint64_t guid)
{
    return &catalog->assets.items[kp_table_get(&catalog->asset_by_guid, guid)];
}

static inline const char *kp_shipped_name(const kp_asset *asset)
{
    return asset->new_name ? asset->new_name : asset->name;
}

/* Its GUID before any renaming. */
static inline uint64_t kp_first_guid(const kp_asset *asset)
{
    return asset->new_name ? asset->source->guid : asset->guid;
}

/* The bytes of source that the asset stands for: none for a piece, which shares its sheet's. */
static inline uint64_t kp_source_size(const kp_asset *asset)
{
    return asset->piece ? 0 : asset->source->stamp.size;
}

static inline bool kp_is_animation(const kp_asset *asset)
{
    return asset->piece && kp_is_sheet_type(asset->type);
}

/* The grid or frames of an image, or NULL. A sheet always has one. */
const kp_cut *kp_cut_of(const kp_catalog *catalog, const kp_asset *image);
