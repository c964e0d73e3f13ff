/* How one pack differs from another. */
#pragma once

#include "packager/diff/inventory.h"

/* In what an asset can differ from its earlier self. Compression is not among them. */
typedef enum kp_aspect {
    KP_IN_BYTES,
    KP_IN_TYPE,
    KP_IN_INFO,
    KP_IN_TAGS,
    KP_IN_FOOTER,
    KP_IN_NAME, /* its letter case */
    KP_IN_PART, /* it has left a part, which a player may lack */
    KP_ASPECT_COUNT
} kp_aspect;

extern const char *const kp_aspect_names[KP_ASPECT_COUNT];

/* `before` is NULL for an added asset, and `after` for a removed one. */
typedef struct kp_change {
    const kp_pack_entry *before, *after;
    unsigned aspects; /* a bit for each kp_aspect */
} kp_change;
typedef KP_ARRAY(kp_change) kp_changes;

/* What is new or changed, in the order of `after`, then what is removed. Free the items. */
kp_changes kp_find_changes(const kp_inventory *before, const kp_inventory *after);

/* Joins an added and a removed asset that have the same bytes, unless they have none, into one
 * change whose two GUIDs differ. */
void kp_pair_moves(kp_changes *changes, const kp_inventory *before, const kp_inventory *after);

/* Of the entry's tags as they are spelt, in any order. */
kp_digest kp_digest_tags(const kp_pack_contents *contents, const kp_pack_entry *entry);
