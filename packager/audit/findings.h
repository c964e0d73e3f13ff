/* What all the SKUs together say about a project's assets:
 *
 *     kp_findings findings = kp_begin_findings(project, catalog);
 *     for each SKU with `audit`, in order: kp_replay_sku, kp_add_to_findings, kp_free_replay
 *     kp_finish_findings(&findings, diag);
 *
 * Assets are indices into the catalog, and SKUs into kp_project.skus. */
#pragma once

#include "packager/plan/replay.h"

#include <jansson.h>

typedef enum kp_finding_kind {
    KP_UNUSED,
    KP_UNUSED_FOLDERS,
    KP_STRANDED,
    KP_KEPT,
    KP_WEAK_ONLY,
    KP_MISSING,
    KP_WEAK_MISSING,
    KP_BARRED,
    KP_HOLES,
    KP_WAIVED,
    KP_CYCLES,
    KP_DUPLICATES,
    KP_ONE_SKU,
    KP_UNUSED_WAIVERS,
    KP_UNUSED_TAGS,
    KP_FINDING_KINDS
} kp_finding_kind;

typedef struct kp_finding_name {
    const char *key;   /* in JSON: "weak_only" */
    const char *title; /* for people */
} kp_finding_name;
extern const kp_finding_name kp_finding_names[KP_FINDING_KINDS];

/* Why an asset must stay, the weakest reason first. */
typedef enum kp_use {
    KP_USE_NONE,
    KP_USE_SAME_FILE, /* through a link, it is a file that is in use */
    KP_USE_CUT,       /* without it, an asset that stays could not be cut */
    KP_USE_SYMBOL,    /* without it, a live ID would be gone or spelt otherwise */
    KP_USE_FOUND,     /* a scanner or a `needs_all` counts on its being there */
    KP_USE_WEAK,
    KP_USE_HOLE, /* barred where a strong reference names it */
    KP_USE_READ, /* to scan, cut or cook what ships */
    KP_USE_SHIPPED,
} kp_use;

typedef struct kp_usage {
    uint32_t sku_count, last_sku; /* of those that ship it */
    uint32_t weak_from; /* the first asset to refer to it weakly; KP_NONE for code or nothing */
    uint8_t use;        /* a kp_use */
    bool is_weak;
    uint64_t stored; /* in `last_sku` */
} kp_usage;

typedef struct kp_folder_sum {
    const char *name;      /* "" for the top */
    uint64_t files, bytes; /* directly in it */
} kp_folder_sum;

/* A line of the project that would match nothing once the unused files are gone. */
typedef struct kp_stranded {
    const char *field; /* "import", "exclude" and so on, or "record" */
    const char *text;
    kp_place place;
} kp_stranded;

/* One reference to something that a pack does not hold. */
typedef struct kp_unmet_reference {
    const char *name, *written;
    uint32_t from; /* KP_NONE for code and `keep` */
    kp_place place;
    kp_indices skus;
} kp_unmet_reference;
typedef KP_ARRAY(kp_unmet_reference) kp_unmet_references;

/* Assets that all need each other, or files with the same bytes. */
typedef struct kp_asset_group {
    kp_indices assets; /* ascending */
    uint64_t bytes;    /* of a cycle's sources, or of all copies but one */
    kp_indices skus;   /* of a cycle */
} kp_asset_group;
typedef KP_ARRAY(kp_asset_group) kp_asset_groups;

typedef struct kp_findings {
    const kp_project *project;
    const kp_catalog *catalog;
    kp_usage *usage; /* by asset */
    kp_indices skus; /* those that were added */

    /* Whole once finished. What has a size is listed largest first, and the rest by name. */
    kp_indices unused, kept, weak_only, one_sku;
    uint64_t unused_bytes;
    KP_ARRAY(kp_folder_sum) unused_folders;
    KP_ARRAY(kp_stranded) stranded;
    kp_unmet_references missing, weak_missing, barred, holes, waived;
    kp_asset_groups cycles, duplicates;
    kp_indices failed_skus;
    kp_indices unused_waivers; /* into kp_project.allow_missing */
    kp_indices unused_tags;    /* into kp_catalog.tags */

    /* Gathered on the way. */
    const kp_symbols *symbols;
    KP_ARRAY(kp_id) live_ids; /* of all SKUs, with weak ones as strong */
    bool *tag_is_used, *waiver_is_used;
    kp_table seen; /* live IDs, unmet references and cycles, so that SKUs share them */
    kp_arena arena;
} kp_findings;

kp_findings kp_begin_findings(const kp_project *project, const kp_catalog *catalog);

/* Keeps only the plan's `symbols`, which must last until the finish. */
void kp_add_to_findings(kp_findings *findings, const kp_replay *replay);

/* Fails if no SKU was added, or if a file cannot be read. */
bool kp_finish_findings(kp_findings *findings, kp_diag *diag);

/* All three steps, for every SKU with `audit`. One whose last pack failed on its gaps adds an error
 * and is listed in `failed_skus`, but the audit succeeds. Free the findings whatever happens. */
bool kp_audit_project(kp_findings *findings, const kp_replayer *replayer, kp_diag *diag);
void kp_free_findings(kp_findings *findings);

size_t kp_count_findings(const kp_findings *findings, kp_finding_kind kind);

/* One item of a list, as docs/json.md describes it. Each has a "name". */
json_t *kp_finding_json(const kp_findings *findings, kp_finding_kind kind, size_t index);
