/* What one SKU ships, and why: its roots, the walk from them, and the references that it cannot
 * meet. */
#pragma once

#include "base/progress.h"
#include "deps/footer.h"
#include "deps/graph.h"
#include "packager/cook/toolbox.h"
#include "packager/ids/symbols.h"

/* What keeps an asset out of a SKU. */
typedef enum kp_bar { KP_UNBARRED, KP_BY_OMIT, KP_BY_ONLY, KP_BY_EXCLUDE } kp_bar;

/* Why an asset is a root: a live ID, a selector of `keep`, or an add-on in `supports`. */
typedef struct kp_root {
    uint32_t asset;
    const kp_live_id *live;
    const kp_selector *keep;
    const kp_base *supported;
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
    const char *route; /* if `from` holds its content rather than a reference: "is built from" */
    const char *candidates; /* all of them, quoted, if the reference has several */
} kp_gap;

/* An asset that the scanners or the cookers of another have read. */
typedef struct kp_opening {
    uint32_t reader, asset;
    bool is_ingredient;
} kp_opening;

/* What became of an asset that has cookers. */
typedef struct kp_cooked {
    const kp_source *output;  /* NULL if a gap or a failure stood in the way */
    bool has_same_references; /* as its source, so the output is not scanned */
} kp_cooked;

/* An asset that could not be cooked. */
typedef struct kp_failure {
    uint32_t asset;
    kp_diag messages; /* empty where another's say it all */
} kp_failure;

/* What following an asset has left in a plan, beside edges and a footer. */
typedef enum kp_trace_bit {
    KP_LEFT_GAP = 1,
    KP_LEFT_OPENING = 2,
    KP_LEFT_WARNING = 4
} kp_trace_bit;

struct kp_plan;

/* What a plan is made from. All of it is borrowed. */
typedef struct kp_plan_request {
    const kp_catalog *catalog;
    const kp_sku *sku;
    const kp_symbols *symbols; /* may be NULL where there are no live IDs */
    kp_live_ids live;
    kp_strings modules;  /* the executables that the live IDs are from */
    kp_strings bases;    /* the packs that it goes on top of, the lowest first */
    kp_toolbox *toolbox; /* NULL to cook nothing, and follow what the sources refer to */
    /* Adds the way to an asset to the newest message. May be NULL. */
    void (*detail_chain)(const struct kp_plan *plan, uint32_t asset, kp_diag *diag);
} kp_plan_request;

/* Where a base holds an asset. A player may lack a part. */
enum { KP_IN_BASE, KP_IN_BASE_PART };

/* The result of the walk. Later stages only read it. */
typedef struct kp_plan {
    /* What its indices and pointers refer to. The first five must outlive it. */
    const kp_project *project;
    const kp_catalog *catalog;
    const kp_sku *sku;
    const kp_symbols *symbols;
    kp_toolbox *toolbox;
    kp_live_ids live;
    kp_strings modules;

    uint8_t *bars;             /* a kp_bar for each asset */
    KP_ARRAY(kp_root) roots;   /* an asset may have several */
    kp_graph graph;            /* over assets; those reached ship */
    KP_ARRAY(kp_place) places; /* by edge label; a root's label is its place in `roots` */
    kp_footer *footers;        /* by asset; empty for one that does not ship */
    KP_ARRAY(kp_gap) gaps;
    kp_table base_only;          /* by GUID, what only the bases of an add-on hold: KP_IN_BASE... */
    KP_ARRAY(kp_opening) opened; /* may repeat */
    kp_indices probed;           /* assets that scanners only found to exist; may repeat */
    kp_indices inexact;          /* assets that refer to a set, a URL or something missing */
    KP_ARRAY(kp_cooked) cooked;
    kp_table cooked_by_asset;
    KP_ARRAY(kp_failure) failures; /* kp_make_plan fails if there is one */
    uint8_t *traces;               /* by asset: kp_trace_bit */
    bool keeps_state;              /* the project's functions do, so any edit may change any scan */
    kp_arena arena;
} kp_plan;

/* Fails only if a file cannot be read, scanned or cooked; gaps are left for kp_check_plan to judge.
 * The plan must be freed whether or not this succeeds. */
bool kp_make_plan(kp_plan *plan, const kp_plan_request *request, kp_diag *diag);
void kp_free_plan(kp_plan *plan);

/* Adds an error for each two assets that tie on the keys of a rule's `unique`. */
void kp_check_unique(const kp_plan *plan, kp_diag *diag);

static inline bool kp_ships(const kp_plan *plan, uint32_t asset)
{
    return kp_is_reached(&plan->graph, asset);
}

/* Whether nothing of the asset may ship, not even inside another. */
static inline bool kp_is_forbidden(const kp_plan *plan, uint32_t asset)
{
    return plan->bars[asset] > KP_BY_OMIT;
}

/* NULL unless the asset ships, and has a cooker in this SKU. */
static inline const kp_cooked *kp_cooked_of(const kp_plan *plan, uint32_t asset)
{
    uint32_t number = kp_table_get(&plan->cooked_by_asset, asset);
    return number == KP_NONE ? NULL : &plan->cooked.items[number];
}

/* What an asset of a plan without gaps is packed from: its cookers' output, or else its source. */
static inline const kp_source *kp_shipped_source(const kp_plan *plan, uint32_t asset)
{
    const kp_cooked *cooked =
        plan->catalog->assets.items[asset].cook ? kp_cooked_of(plan, asset) : NULL;
    return cooked ? cooked->output : plan->catalog->assets.items[asset].source;
}

static inline bool kp_is_hole(const kp_gap *gap)
{
    return gap->kind == KP_GAP_OMITTED || gap->kind == KP_GAP_WAIVED;
}

/* Whether a gap stops it from being packed. */
bool kp_is_broken(const kp_plan *plan);
