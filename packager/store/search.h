/* Searching a catalog by name, type and tags, and listing its tags. */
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

typedef struct kp_tag_use {
    const char *key;
    const char *value; /* NULL for a declared key that has no values */
    size_t assets;     /* how many have the tag */
    bool is_declared;  /* tags.ket lists the key */
} kp_tag_use;
typedef KP_ARRAY(kp_tag_use) kp_tag_uses;

/* Returns every tag, sorted by key and value. The text is the catalog's; free the items. */
kp_tag_uses kp_list_tags(const kp_catalog *catalog);
