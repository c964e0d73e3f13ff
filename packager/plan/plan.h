/* What one SKU ships, and why: its roots, the walk from them, and what the walk came up against. */
#pragma once

#include "base/progress.h"
#include "deps/footer.h"
#include "deps/graph.h"
#include "packager/cache/ledger.h"
#include "packager/ids/symbols.h"

/* What keeps an asset out of a SKU. */
typedef enum kp_bar { KP_UNBARRED, KP_BY_OMIT, KP_BY_ONLY, KP_BY_EXCLUDE } kp_bar;

/* Why an asset is a root: a live ID, or else a selector of `keep`. */
typedef struct kp_root {
    uint32_t asset;
    const kp_live_id *live;
    const kp_selector *keep;
} kp_root;

typedef enum kp_gap_kind {
    KP_GAP_MISSING, /* no such asset: fails the build */
    KP_GAP_BARRED,  /* by `exclude` or `only`: fails the build */
    KP_GAP_OMITTED, /* a deliberate hole */
    KP_GAP_WAIVED,  /* no such asset, as `allow_missing` expects: a deliberate hole */
} kp_gap_kind;

/* A strong reference to something that the pack will not hold. */
typedef struct kp_gap {
    kp_gap_kind kind;
    const char *written; /* as in the file, or the selector of a `needs_all` */
    const char *name;    /* as an asset's name; NULL for a `needs_all` */
    uint64_t guid;       /* of that, unless it is NULL */
    uint32_t asset;      /* KP_NONE if there is none */
    uint32_t from;       /* the asset with the reference; KP_NONE if a root has it */
    kp_root root;        /* that root */
    kp_place place;
} kp_gap;

/* What an asset comes to in a pack. */
typedef struct kp_weight {
    uint64_t size;    /* as the game reads it */
    uint64_t stored;  /* in the file, with its checksums and padding */
    uint64_t content; /* equal for equal bytes, which a file stores once */
    uint32_t type;    /* never 0 */
    uint32_t file;    /* into kp_plan.files; KP_NONE if a base pack has it already */
} kp_weight;

/* One that a SKU is packed to. */
typedef struct kp_packed_file {
    const char *path;
    uint64_t size, index_size; /* the latter is all that comes before the data */
} kp_packed_file;

typedef struct kp_plan {
    /* Set these, zero the rest, and call kp_make_plan. */
    kp_project *project;
    kp_catalog *catalog;
    const kp_sku *sku;
    const kp_symbols *symbols; /* may be NULL where there are no live IDs */
    kp_live_ids live;          /* freed with the plan */
    kp_strings modules;        /* the executables that those are from; borrowed */
    kp_ledger *ledger;         /* may be NULL, to do without the cache */
    kp_progress progress;
    bool takes_failed; /* for kp_replay_plan: a pack that failed on its gaps will do */

    uint8_t *bars;             /* a kp_bar for each asset */
    KP_ARRAY(kp_root) roots;   /* an asset may have several */
    kp_graph graph;            /* over assets; those reached ship */
    KP_ARRAY(kp_place) places; /* by edge label; a root's label is its place in `roots` */
    kp_footer *footers;        /* for each asset that ships */
    KP_ARRAY(kp_gap) gaps;
    kp_indices opened;           /* assets that scanners read besides their own; may repeat */
    struct kp_code_graph **code; /* for each module, once a chain has needed it */
    kp_arena arena;

    /* What the walk relied on besides, for an audit. */
    bool *found;                /* by asset: a scanner or a set would behave otherwise without it */
    KP_ARRAY(kp_gap) weak_gaps; /* weak references to no asset */
    kp_strings waived;          /* as written: what `allow_missing` was found to cover */
    kp_indices set_tags;        /* those that a `needs_all` selects by; may repeat */

    /* Set by packing the plan, and by replaying it. */
    kp_weight *weights; /* by asset; zero for one that does not ship */
    KP_ARRAY(kp_packed_file) files;
    bool is_over_budget; /* so those files were measured, but not written */
} kp_plan;

/* Fails only if a file cannot be read or scanned. Gaps are left for kp_check_plan to judge. */
bool kp_make_plan(kp_plan *plan, kp_diag *diag);
void kp_free_plan(kp_plan *plan);

/* Adds an error, with its chain, for every gap that is not deliberate. */
bool kp_check_plan(kp_plan *plan, kp_diag *diag);

static inline bool kp_ships(const kp_plan *plan, uint32_t asset)
{
    return kp_is_reached(&plan->graph, asset);
}

static inline bool kp_is_hole(const kp_gap *gap)
{
    return gap->kind == KP_GAP_OMITTED || gap->kind == KP_GAP_WAIVED;
}

/* Whether a gap stops it from being packed. */
bool kp_is_broken(const kp_plan *plan);
