/* A project's keapack.lua, checked and copied out as plain structs that live as long as it. */
#pragma once

#include "base/hash.h"
#include "packager/project/glob.h"
#include "packager/types/recipe.h"

#define KP_PROJECT_FILE "keapack.lua"
#define KP_KESA_FILE "assets.kesa"
#define KP_KET_FILE "tags.ket"
#define KP_BUILD_FOLDER "build"

/* A tag key with its values. */
typedef struct kp_tag_values {
    const char *key;
    kp_strings values;
    kp_place place;
} kp_tag_values;
typedef KP_ARRAY(kp_tag_values) kp_tag_list;

/* Either a glob, or tags and a type. By tags, an asset needs one of the values of every key. */
typedef struct kp_selector {
    const char *text; /* as a message should quote it; equal selectors have equal text */
    kp_place place;
    const kp_glob *glob;
    kp_tag_list tags;
    uint32_t type; /* a KEA_TYPE_; 0 for any */
    bool takes_back;
    bool optional; /* may match nothing */
} kp_selector;

typedef struct kp_selector_index kp_selector_index;

/* The last selector that matches decides. */
typedef struct kp_selection {
    kp_selector *items;
    size_t count, capacity;
    const kp_selector_index *index; /* may be NULL, or be that of a longer list that starts so */
} kp_selection;

typedef enum kp_reference_kind {
    KP_NEEDS,     /* the first of `names` that exists */
    KP_WEAK,      /* the same, but it ships nothing and may be missing */
    KP_NEEDS_ALL, /* everything in `selection` */
    KP_URL,       /* the one of `names`, which no pack can hold */
} kp_reference_kind;

/* A reference as written, before any name is looked up. */
typedef struct kp_reference {
    kp_reference_kind kind;
    kp_strings names;
    kp_selection selection;
    uint64_t guid;      /* in place of `names`, in a file's own footer */
    kp_place place;     /* from a scanner: no file, and the line in the asset if it gave one */
    const char *within; /* the asset that it is written in, if the scanner opened another */
} kp_reference;
typedef KP_ARRAY(kp_reference) kp_references;

/* For fields that a later rule replaces only if it sets them. */
typedef enum kp_switch { KP_UNSET, KP_OFF, KP_ON } kp_switch;

/* A program that turns a source into the asset that ships. */
typedef struct kp_cooker {
    const char *name;
    kp_place place;
    kp_strings run;     /* the program, then its arguments */
    kp_strings version; /* likewise; may be empty */
    kp_strings tools;   /* further files of the program, from the project's folder */
    kp_strings env;     /* NAME=VALUE */
    const char *ext;    /* of the output, with its dot; NULL for the input's */
    const char *package;
    kp_selection reads;
    double seconds;
    bool rename, same_references;
} kp_cooker;

typedef struct kp_cooker_name {
    const char *name;
    kp_place place;
} kp_cooker_name;
typedef KP_ARRAY(kp_cooker_name) kp_cooker_names;

typedef struct kp_replacement {
    const char *from, *to; /* cookers' names; `to` is NULL for none */
} kp_replacement;

/* One `import`, or one record of assets.kesa. */
typedef struct kp_rule {
    kp_place place;
    kp_selection selection;
    uint32_t type; /* a KEA_TYPE_; 0 when not set */
    kp_recipe recipe;
    kp_switch ids, scan;
    kp_strings unique;  /* tag keys */
    const char *stored; /* a record's asset, which is all that `selection` picks; else NULL */
    kp_tag_list tags;
    kp_cooker_names cook; /* run in turn */
    bool has_cook;        /* also for `cook = false` */
    bool has_tag_function;
    bool has_scan_options;    /* `include` or `lua_path`, which only Lua reads */
    kp_references references; /* `needs` and `weak`; a glob in `needs` is a KP_NEEDS_ALL */
} kp_rule;

typedef struct kp_scanner {
    kp_place place;
    kp_selection selection;
} kp_scanner;

/* One `set`. */
typedef struct kp_set {
    const char *name;
    kp_place place;
    kp_selection selection;
} kp_set;

typedef struct kp_atlas {
    const char *name;
    kp_place place;
    kp_selection from;
    uint32_t size;    /* the longest side that a page may have */
    uint32_t extrude; /* the border around each image */
    bool trim;
    kp_cooker_names cook; /* for the pages */
} kp_atlas;

typedef enum kp_compression { KP_ZLIB, KP_ZSTD, KP_UNCOMPRESSED } kp_compression;

/* A limit on what a SKU's files, or some of its assets, may take. */
typedef struct kp_budget {
    const char *text;       /* the selectors as a message should quote them; "" for the whole */
    kp_selection selection; /* empty for the whole */
    uint64_t size;          /* in bytes */
    kp_place place;
} kp_budget;

/* What a patch or an add-on goes on top of: a pack, or else another SKU. */
typedef struct kp_base {
    const char *path; /* joined to the project's root */
    const char *sku;
    kp_place place;
} kp_base;

typedef struct kp_part {
    const char *name;
    kp_selection selection;
} kp_part;

typedef struct kp_split {
    kp_place place;
    uint64_t size; /* the most that a file may have; 0 for any */
    KP_ARRAY(kp_part) parts;
} kp_split;

typedef struct kp_trace_file {
    const char *path; /* joined to the project's root */
    kp_place place;
} kp_trace_file;

/* One `sku`, with `game` and all that it inherits already folded in. */
typedef struct kp_sku {
    const char *name;
    kp_place place;
    bool code, names, allow_unstripped;
    bool audit; /* what it ships counts as used */
    kp_compression compression;
    unsigned level;                /* one that the codec has; 0 for its default */
    KP_ARRAY(kp_trace_file) order; /* the play traces that its data follows */
    kp_selection keep, exclude, omit;
    kp_tag_list only;
    KP_ARRAY(kp_budget) budget;
    KP_ARRAY(kp_base) base;     /* the lowest first; SKUs that exist, and in no cycle */
    bool patch;                 /* on a base, it removes what it does not ship itself */
    bool any_base;              /* as an add-on, it mounts on any base that holds what it needs */
    KP_ARRAY(kp_base) supports; /* add-ons, by path; what they take from their base stays in */
    kp_split split;
    KP_ARRAY(kp_replacement) cookers; /* the last for a name stands */
    bool split_reach;                 /* a part also takes all that only it reaches */
    const char *cc, *cxx;             /* NULL when not set; may hold arguments, split at blanks */
    kp_selection sources;             /* globs over paths from the project's folder */
    kp_strings defines, cflags, ldflags, libs;
    kp_strings programs; /* base names that a link must have */
} kp_sku;

typedef struct kp_asset_folder {
    const char *dir; /* joined to the project's root */
    const char *at;  /* what its assets' names start with: "" or ending in a slash */
    kp_place place;
} kp_asset_folder;

/* Where a project lies. Both paths are absolute, or start at the process's current folder. */
typedef struct kp_location {
    const char *root;  /* the folder of keapack.lua */
    const char *state; /* the folder for all that keapack writes by itself */
} kp_location;

#define KP_HERE ((kp_location){".", KP_BUILD_FOLDER})

typedef struct kp_project {
    kp_location location;
    const char *name;
    kp_place place;
    KP_ARRAY(kp_asset_folder) folders;
    kp_selection ignore, allow_missing; /* globs only */
    const char *prefix;                 /* "FILE_"; weak IDs put "WEAK_" before it */
    const char *tag_prefix, *tagkey_prefix, *type_prefix, *set_prefix;
    kp_strings ignore_symbols;
    KP_ARRAY(kp_rule) rules; /* the records come last */
    KP_ARRAY(kp_scanner) scanners;
    KP_ARRAY(kp_atlas) atlases;
    const kp_selector_index *scanner_index, *atlas_index;
    KP_ARRAY(kp_cooker) cookers;
    KP_ARRAY(kp_set) sets;
    kp_strings stock_extensions, stock_starts; /* mark the files that a stock scanner may know */
    KP_ARRAY(kp_sku) skus;                     /* in the order written */

    kp_tag_list declared_tags;          /* by tags.ket */
    uint64_t kesa_version, ket_version; /* 0 without records */

    kp_strings lua_files;  /* keapack.lua and all that it required, joined to the root */
    kp_strings lua_sought; /* where `require` looked and found nothing, likewise */
    kp_digest lua_digest;  /* of those files' bytes and the -D variables */
    kp_digest digest;      /* of the same, and the two versions */
    kp_arena arena;
    struct kp_interpreters *interpreters;
} kp_project;

/* NULL if there is none. */
const kp_cooker *kp_find_cooker(const kp_project *project, const char *name);

/* For a selection of globs alone, and any name. */
bool kp_globs_select(const kp_selection *selection, const char *name);

/* Fails unless `root` has a keapack.lua. */
bool kp_check_project_folder(const char *root, kp_diag *diag);

/* Runs keapack.lua. `vars` holds NAME=VALUE strings. NULL on failure. */
kp_project *kp_load_project(kp_location location, const kp_strings *vars, kp_diag *diag);
void kp_free_project(kp_project *project);

/* NULL, with an error that suggests the near spelling, if there is none. */
const kp_sku *kp_find_sku(const kp_project *project, const char *name, kp_diag *diag);
