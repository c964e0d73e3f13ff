/* What scanners find in sources that are to be cooked, and in all that those name in turn. */
#pragma once

#include "packager/plan/plan.h"
#include "packager/scan/scan.h"
#include "packager/scan/target.h"

typedef struct kp_named_file {
    uint32_t asset;
    kp_place place;
} kp_named_file;

typedef struct kp_named_by_source {
    KP_ARRAY(kp_named_file) files; /* that it refers to, or that its scanners opened */
    KP_ARRAY(kp_gap) missing;      /* with no `from` */
    kp_indices watched;            /* no ingredients, but their bytes had a say in the scan */
    bool has_own_footer;           /* which names what the game needs, and so no ingredient */
} kp_named_by_source;

/* Set the first two, and zero the rest. */
typedef struct kp_source_references {
    kp_resolver *resolver;
    kp_scan *scan;
    kp_indices files;  /* all that have been met */
    kp_indices probed; /* assets that scanners only found to exist */
    kp_table number_by_asset;
    KP_ARRAY(kp_named_by_source) named; /* as `files` */
    kp_arena arena;
} kp_source_references;

/* Scans each file once, however many sources lead to it. Call it once. */
bool kp_scan_sources(kp_source_references *found, const kp_indices *assets, kp_diag *diag);

/* For a file that it has met. */
const kp_named_by_source *kp_named_by(const kp_source_references *found, uint32_t asset);
void kp_free_source_references(kp_source_references *found);
