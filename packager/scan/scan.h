/* What an asset refers to, as written: by `import` rules, by its type, by its own footer, and by
 * the scanners that match it. */
#pragma once

#include "packager/catalog/catalog.h"

enum { KP_LARGEST_SCANNED_FILE = 1000000000 };

/* A zeroed one is empty. It may be used for many assets in turn, within one request. */
typedef struct kp_scan {
    /* A scanner's have no file in their place, and have a line wherever one can be told. */
    kp_references references;
    kp_indices opened;     /* other assets that a scanner read */
    kp_indices found;      /* those that it only learnt to exist; may repeat */
    kp_indices candidates; /* read in case a SKU takes them; see candidates.h */
    kp_indices watched;    /* give it nothing, but an edit to one may change that; may repeat */
    bool has_own_footer;
    kp_arena arena; /* the references point into this, the project and the cache */

    /* These choose what is scanned. With `takes_sources` it is an asset's file alone, whatever its
     * rules and type. Otherwise `file_of` may give another file in place of its source, or NULL. */
    bool takes_sources;
    const kp_source *(*file_of)(const void *context, uint32_t asset);
    const void *context;

    bool keeps_state; /* the project's functions do, so the order of the scans counts */
    struct kp_scans_ahead *ahead;
    struct kp_headers *headers;
    kp_digest tools;
} kp_scan;

/* Scans these assets on all threads, for kp_scan_asset to take in the same order. Fails only if
 * scanning cannot go on at all. */
bool kp_scan_ahead(const kp_catalog *catalog, const uint32_t *assets, size_t count, kp_scan *scan,
                   kp_diag *diag);

/* Replaces the references of `scan`, and what goes with them. */
bool kp_scan_asset(const kp_catalog *catalog, uint32_t index, kp_scan *scan, kp_diag *diag);

void kp_free_scan(kp_scan *scan);
