/* What one file refers to, and what each reference resolves to. */
#pragma once

#include "packager/plan/source_references.h"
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
    bool is_ingredient;  /* these come first */
} kp_listed_reference;

typedef struct kp_reference_list {
    KP_ARRAY(kp_listed_reference) references;
    bool lacks_output; /* a cooker's output may name more, and none was run */

    /* They point into these. */
    kp_scan scan;
    kp_resolver resolver;
    kp_source_references sources;
    kp_plan plan; /* of the one asset, and only to cook it */
} kp_reference_list;

/* `path` is an asset's path or name, or any file that has a footer of its own. No cooker runs if
 * `sku` is NULL. The list must be freed whether or not this succeeds. */
bool kp_list_references(kp_reference_list *list, const kp_catalog *catalog, const kp_sku *sku,
                        kp_toolbox *toolbox, const char *path, kp_diag *diag);
void kp_free_reference_list(kp_reference_list *list);
