/* What an asset refers to, as written: by `import` rules, by its own footer, and by the scanners
 * that match it. */
#pragma once

#include "packager/cache/ledger.h"

enum { KP_LARGEST_SCANNED_FILE = 1000000000 };

/* A zeroed one is empty, and one may be used for many assets in turn. */
typedef struct kp_scan {
    kp_ledger *ledger; /* set it to use the cache, and call kp_end_scans after the last */
    bool recalled_scripts;

    /* A scanner's have no file in their place, and have a line wherever one can be told. */
    kp_references references;
    kp_indices opened; /* other assets that a scanner read */
    kp_indices found;  /* those that it only learnt to exist; may repeat */
    bool has_own_footer;
    kp_arena arena; /* the references point into this and the project */
} kp_scan;

/* Replaces the contents of `scan`. */
bool kp_scan_asset(kp_project *project, const kp_catalog *catalog, uint32_t index, kp_scan *scan,
                   kp_diag *diag);
bool kp_end_scans(kp_project *project, kp_scan *scan, kp_diag *diag);
void kp_free_scan(kp_scan *scan);
