/* What one file refers to, and what each reference resolves to. */
#pragma once

#include "packager/scan/absence.h"
#include "packager/scan/scan.h"
#include "packager/scan/target.h"

typedef struct kp_listed_reference {
    kp_reference_kind kind;
    kp_place place;
    kp_target target;
    kp_absence absence;  /* zero unless the target is KP_TARGET_MISSING */
    const char *addon;   /* a SKU in which it means an asset that only the base holds, or NULL */
    const char *in_base; /* the name that means that asset, as it is written */
} kp_listed_reference;

typedef struct kp_reference_list {
    KP_ARRAY(kp_listed_reference) references;

    /* They point into these. */
    kp_scan scan;
    kp_resolver resolver;
} kp_reference_list;

/* `path` is an asset's path or name, or any file that has a footer of its own. The list must be
 * freed whether or not this succeeds. */
bool kp_list_references(kp_reference_list *list, kp_project *project, const kp_catalog *catalog,
                        const char *path, kp_diag *diag);
void kp_free_reference_list(kp_reference_list *list);
