/* Why one asset ships in a SKU, or why it does not. */
#pragma once

#include "packager/explain/all_chains.h"
#include "packager/explain/referrers.h"
#include "packager/explain/removals.h"
#include "packager/plan/replay.h"

typedef struct kp_why {
    const kp_plan *plan;
    const kp_packing *packing;
    uint32_t asset;

    kp_indices ingredients; /* its own */
    kp_indices cooked_into; /* what it is an ingredient of, the nearest to a root first */
    kp_chain chain;         /* to it, or else to the first of those */

    /* If it ships. */
    kp_chains all; /* empty unless asked for */
    kp_retained retained;
    kp_removals removals;

    /* If it does not. */
    const char *bar;
    const char *unused_symbol; /* its ID, if using that in code would make it ship */
    kp_referrers referrers;
    kp_strings shipped_by, unknown; /* other SKUs; the latter are not packed, or out of date */

    kp_tracer tracer; /* owns the strings */
} kp_why;

/* The asset that `typed` stands for as a name, a path, an ID's symbol or a GUID. A path is also
 * tried from `folder`, unless that is NULL. KP_NONE, with an error, if there is none. */
uint32_t kp_identify_asset(const kp_plan *plan, const kp_replayer *replayer, const char *typed,
                           const char *folder, kp_diag *diag);

/* The answer borrows from the replay. For an asset that does not ship, this replays the other
 * SKUs, unless `replayer` is NULL. */
kp_why kp_find_why(const kp_replay *replay, const kp_replayer *replayer, uint32_t asset,
                   bool all_chains, kp_diag *diag);
void kp_free_why(kp_why *why);
