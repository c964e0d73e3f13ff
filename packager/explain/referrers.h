/* What refers to, or is made from, an asset that does not ship. */
#pragma once

#include "packager/plan/plan.h"

typedef enum kp_referrer_kind {
    KP_REFERRER_HOLE, /* a strong reference that `omit` has made weak */
    KP_REFERRER_WEAK, /* from live code or an asset that ships */
    KP_REFERRER_DEAD, /* of any strength, from an asset that does not ship */
} kp_referrer_kind;

typedef struct kp_referrer {
    kp_referrer_kind kind;
    const char *from; /* an asset's name or an ID's symbol */
    kp_place place;
    uint32_t asset; /* the one that it refers to */
    bool is_weak;
} kp_referrer;

typedef struct kp_referrers {
    KP_ARRAY(kp_referrer) references; /* by kind */
    kp_indices pieces;                /* of it, that ship */
    kp_indices unscanned;             /* assets whose references could not be read */
    bool is_read;                     /* to scan, cook or cut something that ships */
} kp_referrers;

/* Scans every asset that does not ship. The strings are in the arena. */
kp_referrers kp_find_referrers(const kp_plan *plan, uint32_t asset, kp_arena *arena);

/* The `references` and `unscanned` of all assets at once, with one scan of each. This includes weak
 * and dead references to assets that ship. */
kp_referrers kp_find_all_referrers(const kp_plan *plan, kp_arena *arena);
void kp_free_referrers(kp_referrers *referrers);
