/* Makes a SKU's plan again from its record, so that it can be explained without a link. */
#pragma once

#include "packager/plan/packing.h"

/* The pack that a replay describes: the last that was made of its SKU, wherever it was written. */
typedef struct kp_judged_pack {
    const kp_sku *sku;
    const char *path;    /* of its main file; NULL if it failed on its gaps */
    kp_pack_state state; /* of the first of its files that is not present */
} kp_judged_pack;

/* A zeroed one is empty. */
typedef struct kp_judged_packs {
    KP_ARRAY(kp_judged_pack) list;
    kp_arena arena;
} kp_judged_packs;

void kp_free_judged_packs(kp_judged_packs *packs);

/* What replaying any of a project's SKUs needs. */
typedef struct kp_replayer {
    const kp_catalog *catalog;
    kp_toolbox *toolbox;
    /* Gives the project's symbols, or NULL on failure. A SKU without code does not ask. */
    const kp_symbols *(*symbols)(void *context, kp_diag *diag);
    void *context;
    bool takes_failed;       /* a pack that failed on its gaps will do */
    kp_judged_packs *judged; /* if not NULL, each replay that succeeds adds to it */
} kp_replayer;

/* A SKU as it was last packed. */
typedef struct kp_replay {
    kp_plan plan;
    kp_packing packing;
} kp_replay;

/* Fails, naming the SKU, if it has not been packed or an input has changed since. The replay must
 * be freed whether or not this succeeds. */
bool kp_replay_sku(kp_replay *replay, const kp_replayer *replayer, const kp_sku *sku,
                   kp_diag *diag);

/* What the SKU would ship now, by the IDs of its last link. Nothing is cooked, every size is 0,
 * and there is no file. Fails for a SKU with code that has never been packed. */
bool kp_forecast_sku(kp_replay *replay, const kp_replayer *replayer, const kp_sku *sku,
                     kp_diag *diag);
void kp_free_replay(kp_replay *replay);

/* Gives the newest error the commands that pack `sku`. Returns false. */
bool kp_advise_packing(const char *sku, kp_diag *diag);

/* Where the SKU was last packed, whether or not that is up to date. NULL if it never was. */
const char *kp_last_pack_of(const kp_catalog *catalog, const kp_sku *sku, kp_arena *arena);
