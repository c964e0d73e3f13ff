/* Every asset of a project, with what the `import` rules say about it. */
#pragma once

#include "base/files.h"
#include "base/table.h"
#include "packager/project/project.h"

enum { KP_MOST_ASSETS = 16000000, KP_LONGEST_NAME = 1024 };

typedef struct kp_asset {
    const char *name;
    const char *path; /* of its source file */
    uint64_t guid;
    kp_stamp stamp;
    kp_indices tags;  /* into kp_catalog.tags */
    kp_indices rules; /* those that give it references */
    uint32_t type;    /* a KEA_TYPE_; 0 until kp_asset_type has told text from binary */
    bool has_ids, is_scanned;
    bool was_read; /* by a tag function or for its type, so its bytes matter to every SKU */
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
    kp_indices tags; /* those that an asset has */
} kp_tag_key;

typedef struct kp_tag_spelling {
    const char *key, *value;
} kp_tag_spelling;

typedef struct kp_catalog {
    KP_ARRAY(kp_asset) assets; /* by name, ignoring ASCII case */
    KP_ARRAY(kp_tag) tags;
    KP_ARRAY(kp_tag_key) keys;
    kp_table asset_by_guid, tag_by_guid, key_by_guid;
    KP_ARRAY(kp_tag_spelling) spellings; /* for kp_spelling_of: those unlike their tag's first */
    kp_table spelling_by_use;
    bool tags_are_indexed; /* kp_tag.assets and kp_tag_key.tags are filled */
    kp_strings dangling;   /* names of links that lead nowhere, sorted */
    kp_strings folders;    /* paths of all that were listed, sorted */
    kp_arena arena;
} kp_catalog;

/* The catalog must be freed whether or not this succeeds. */
bool kp_build_catalog(kp_catalog *catalog, kp_project *project, kp_diag *diag);
void kp_free_catalog(kp_catalog *catalog);

/* These ignore ASCII case, and give KP_NONE when there is none. */
uint32_t kp_find_asset(const kp_catalog *catalog, const char *name);
uint32_t kp_find_key(const kp_catalog *catalog, const char *key);
uint32_t kp_find_tag(const kp_catalog *catalog, const char *key, const char *value);

/* A tag in the letter case that this asset was given it in. */
kp_tag_spelling kp_spelling_of(const kp_catalog *catalog, uint32_t asset, uint32_t tag);

/* Reads the start of the file if no rule gave a type. 0, with an error, if it cannot. */
uint32_t kp_asset_type(kp_catalog *catalog, uint32_t index, kp_diag *diag);

/* Appends the whole source file, provided that it is as the catalog found it. */
bool kp_read_asset(const kp_catalog *catalog, uint32_t index, kp_buffer *out, kp_diag *diag);
