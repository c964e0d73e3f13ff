/* What a reference of any kind resolves to, or why it resolves to nothing. The walk, the audit and
 * `deps` all ask here, so they cannot disagree. A SKU has a say only in which candidate is taken.
 */
#pragma once

#include "packager/catalog/catalog.h"

typedef enum kp_target_status {
    KP_TARGET_FOUND,
    KP_TARGET_MISSING,  /* fails a SKU that ships the asset with the reference */
    KP_TARGET_WAIVED,   /* missing, as `allow_missing` expects */
    KP_TARGET_OPTIONAL, /* missing, but the reference is weak or the set is `optional` */
    KP_TARGET_URL,
} kp_target_status;

typedef struct kp_target {
    kp_target_status status;
    const char *written;   /* the candidate that was found or else the first; a set's selectors */
    const char *waived_as; /* the spelling that `allow_missing` covers, if it had to; else NULL */

    /* For KP_NEEDS and KP_WEAK, as in a kp_resolution. Otherwise `asset` is KP_NONE. */
    uint32_t asset;
    const char *name;
    uint64_t guid;
    bool wrong_case;

    /* For KP_NEEDS_ALL. */
    bool is_new_set;    /* the resolver had not been asked for this set before */
    kp_indices members; /* ascending; they belong to the resolver */
} kp_target;

/* Set the first three and zero the rest. Many assets ask for the same set, so it remembers each. */
typedef struct kp_resolver {
    const kp_project *project;
    const kp_catalog *catalog;
    const uint8_t *bars; /* as for kp_resolve_allowed */
    kp_pool set_keys;
    kp_strings set_texts;
    KP_ARRAY(kp_indices) sets;
} kp_resolver;

/* `from` has the reference, and may be KP_NONE for a footer's. The strings point into the
 * reference, the resolver and `arena`. Selecting by type reads files, which can add an error. */
kp_target kp_resolve_reference(kp_resolver *resolver, uint32_t from, const kp_reference *reference,
                               kp_arena *arena, kp_diag *diag);
void kp_free_resolver(kp_resolver *resolver);

/* Whether one selector of a set should match an asset, and matches none. */
bool kp_is_unmatched(const kp_catalog *catalog, const kp_selector *selector, kp_diag *diag);
