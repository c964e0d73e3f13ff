/* What would leave a SKU's files along with an asset, a live ID or a selector of `keep`. */
#pragma once

#include "packager/plan/packing.h"

typedef struct kp_share {
    uint64_t bytes;  /* of stored data; equal bytes count only where all their users go */
    uint32_t assets; /* an asset counts itself */
} kp_share;

/* What makes roots: a live ID, a selector of `keep`, or an add-on in `supports`. */
typedef struct kp_holder {
    const kp_live_id *live;
    const kp_selector *keep;
    const kp_base *supported;
    kp_indices roots; /* assets */
    kp_share retained;
} kp_holder;

typedef struct kp_retained_asset {
    kp_share retained;
    uint32_t dominator; /* the nearest asset that every way to it passes, or KP_NONE */
    uint32_t holder;    /* the one that every way to it starts from, or KP_NONE */
    bool hangs;         /* it goes once its dominator, or else its holder, no longer names it */
} kp_retained_asset;

typedef struct kp_retained {
    kp_retained_asset *assets;   /* by asset; one that does not ship retains nothing */
    KP_ARRAY(kp_holder) holders; /* the IDs, then the selectors */
    kp_share total; /* all the data, which is more than the holders' shares add up to */
} kp_retained;

/* What a base pack has already counts as no bytes. */
kp_retained kp_find_retained(const kp_plan *plan, const kp_packing *packing);

/* The same, where only the assets in `counted` (by asset) count. */
kp_retained kp_find_retained_among(const kp_plan *plan, const kp_packing *packing,
                                   const bool *counted);
void kp_free_retained(kp_retained *retained);

/* Only the `total.bytes` of that, which is quicker to find. */
uint64_t kp_stored_size(const kp_plan *plan, const kp_packing *packing, const bool *counted);

/* "FILE_HERO_PNG" or "keep 'music/a.ogg' (keapack.lua:4)". It is in the arena. */
const char *kp_name_holder(const kp_plan *plan, const kp_holder *holder, kp_arena *arena);
