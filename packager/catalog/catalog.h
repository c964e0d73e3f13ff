/* Every asset of a project, with what the `import` rules say about it. */
#pragma once

#include "base/files.h"
#include "base/table.h"
#include "kea.h"
#include "packager/project/project.h"
#include "packager/types/type.h"

enum { KP_MOST_ASSETS = 16000000, KP_LONGEST_NAME = 1024, KP_MOST_PIECES = 262144 };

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
    kp_frame frame;
} kp_piece;

typedef struct kp_asset {
    const char *name;
    const char *path; /* of its source file, which for a piece is its sheet's */
    uint64_t guid;
    kp_stamp stamp;
    kp_indices tags;         /* into kp_catalog.tags */
    kp_indices rules;        /* those that give it references, or options for scanning */
    const kp_recipe *recipe; /* NULL if no rule gives one */
    kp_piece *piece;         /* NULL unless it is one */
    uint32_t type;           /* a KEA_TYPE_; 0 until kp_detect_type has told text from binary */
    bool has_ids, is_scanned;
    bool was_read; /* by a tag function, for its type or to cut: its bytes matter to every SKU */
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

typedef struct kp_tag_spelling {
    const char *key, *value;
} kp_tag_spelling;

typedef struct kp_catalog {
    KP_ARRAY(kp_asset) assets; /* by name, ignoring ASCII case */
    KP_ARRAY(kp_tag) tags;
    KP_ARRAY(kp_tag_key) keys;
    KP_ARRAY(kp_cut) cuts;
    kp_table cut_by_guid; /* by an image's for its grid or frames, and by a region's own */
    kp_table declared_keys, declared_pairs; /* by GUID, into kp_project.declared_tags */
    const kp_tag_list *declared;
    kp_table asset_by_guid, tag_by_guid, key_by_guid;
    KP_ARRAY(kp_tag_spelling) spellings; /* for kp_spelling_of: those unlike their tag's first */
    kp_table spelling_by_use;
    bool tags_are_indexed; /* kp_tag.assets and kp_tag_key.tags are filled */
    kp_strings dangling;   /* names of links that lead nowhere, and `orphans`; sorted */
    kp_strings orphans;    /* names that have a record but no file, sorted */
    kp_strings folders;    /* paths of all that were listed, sorted */
    int64_t listed_at;     /* by kp_file_clock; no asset was read before */
    kp_import_memo *import_memo;
    kp_arena arena;
} kp_catalog;

/* The catalog must be freed whether or not this succeeds. */
bool kp_build_catalog(kp_catalog *catalog, kp_project *project, kp_diag *diag);
void kp_free_catalog(kp_catalog *catalog);

/* The same in two steps. After the first, the assets are only files, in no order. */
bool kp_list_assets(kp_catalog *catalog, const kp_project *project, unsigned jobs, kp_diag *diag);
bool kp_complete_catalog(kp_catalog *catalog, kp_project *project, kp_diag *diag);

/* Between those steps: a digest that changes with any file. False if one is too recent for that. */
bool kp_digest_listing(const kp_catalog *catalog, kp_digest *digest);

/* These ignore ASCII case, and give KP_NONE when there is none. */
uint32_t kp_find_asset(const kp_catalog *catalog, const char *name);
uint32_t kp_find_key(const kp_catalog *catalog, const char *key);
uint32_t kp_find_tag(const kp_catalog *catalog, const char *key, const char *value);

/* A tag in the letter case that this asset was given it in. */
kp_tag_spelling kp_spelling_of(const kp_catalog *catalog, uint32_t asset, uint32_t tag);

/* Reads the start of the file if no rule gave a type. 0, with an error, if it cannot. */
uint32_t kp_detect_type(const kp_catalog *catalog, uint32_t index, kp_diag *diag);

/* Appends the whole source file, provided that it is as the catalog found it. */
bool kp_read_asset(const kp_catalog *catalog, uint32_t index, kp_buffer *out, kp_diag *diag);

static inline const kp_asset *kp_asset_by_guid(const kp_catalog *catalog, uint64_t guid)
{
    return &catalog->assets.items[kp_table_get(&catalog->asset_by_guid, guid)];
}

/* The bytes of source that the asset stands for: none for a piece, which shares its sheet's. */
static inline uint64_t kp_source_size(const kp_asset *asset)
{
    return asset->piece ? 0 : asset->stamp.size;
}

/* The grid or frames of an image, or NULL. A sheet always has one. */
const kp_cut *kp_cut_of(const kp_catalog *catalog, const kp_asset *image);
