/* What has to do with an asset that does not ship. */
#pragma once

#include "packager/plan/plan.h"

typedef enum kp_mention_kind {
    KP_MENTION_HOLE, /* a strong reference that `omit` has made weak */
    KP_MENTION_WEAK, /* from live code or an asset that ships */
    KP_MENTION_DEAD, /* of any strength, from an asset that does not ship */
} kp_mention_kind;

typedef struct kp_mention {
    kp_mention_kind kind;
    const char *from; /* an asset's name or an ID's symbol */
    kp_place place;
} kp_mention;

typedef struct kp_mentions {
    KP_ARRAY(kp_mention) references; /* by kind */
    kp_indices pieces;               /* of it, that ship */
    kp_indices unscanned;            /* assets whose references could not be read */
    bool is_read;                    /* to scan, cook or cut something that ships */
} kp_mentions;

/* Scans every asset that does not ship. The strings live as long as the plan. */
kp_mentions kp_find_mentions(kp_plan *plan, uint32_t asset);
void kp_free_mentions(kp_mentions *mentions);
