/* Assets that have been scanned on all threads, and wait to be taken one at a time. */
#pragma once

#include "packager/action/action.h"
#include "packager/scan/scan.h"

typedef struct kp_scanned {
    uint32_t asset;
    uint32_t first_scanner, scanner_count; /* into kp_scans_ahead.scanners */
    uint8_t marks;                         /* kp_mark */
    bool has_own_scanner;
    const kp_source *file; /* NULL if there is none to scan */
    kp_diag *trouble;      /* why its scanners could not be chosen or run; else NULL */
} kp_scanned;

typedef struct kp_scans_ahead {
    const kp_catalog *catalog;
    KP_ARRAY(kp_scanned) entries;
    size_t taken;
    KP_ARRAY(size_t) scanners;
    kp_results results, ordered_results;
} kp_scans_ahead;

/* Takes over the messages, if there is an error among them. */
void kp_keep_trouble(kp_scanned *entry, kp_diag *trouble);

kp_result kp_scanners_result(const kp_scan *scan, size_t entry);
void kp_free_scans_ahead(kp_scans_ahead *ahead);
