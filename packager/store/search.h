/* Searching a catalog by name, type and tags. */
#pragma once

#include "packager/catalog/catalog.h"

typedef struct kp_query {
    kp_selection names;             /* empty for all */
    uint32_t type;                  /* a KEA_TYPE_, or 0 */
    KP_ARRAY(kp_tag_spelling) tags; /* a NULL value stands for any */
    const uint8_t *bars;            /* by asset, and not 0 to pass over it; may be NULL */
} kp_query;

/* Appends the assets that meet all of the query, in name order. */
bool kp_search(kp_catalog *catalog, const kp_query *query, kp_indices *found, kp_diag *diag);

/* Appends what kea_best_match would give, in its order. Every tag needs a value. */
bool kp_search_best(kp_catalog *catalog, const kp_query *query, kp_indices *found, kp_diag *diag);
