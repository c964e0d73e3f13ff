/* Compares a play trace with what its SKU ships. */
#pragma once

#include "packager/formats/trace.h"
#include "packager/plan/replay.h"

#include <jansson.h>

/* How many GUIDs were found though the plan does not ship them, or missed though it does. */
size_t kp_count_misfits(const kp_trace *trace, const kp_plan *plan);

/* The only SKU with `audit` that ships all that was found, and nothing that was missed. NULL, with
 * an error, if there is not exactly one. */
const kp_sku *kp_guess_sku(const kp_trace *trace, const kp_replayer *replayer, kp_diag *diag);

typedef enum kp_play_kind {
    KP_PLAY_UNSHIPPED, /* those of ABSENT that exist, and are neither barred nor shipped */
    KP_PLAY_ABSENT,
    KP_PLAY_PROBED,
    KP_PLAY_NEVER_LOADED,
    KP_PLAY_ONLY_NEEDED,
    KP_PLAY_KINDS
} kp_play_kind;

/* The first three lists are into kp_trace.asked, as first met. The others are of assets that ship
 * and were not looked up, largest first: ONLY_NEEDED where one that was leads to them. */
typedef struct kp_play {
    const kp_trace *trace;
    const kp_replay *replay;
    kp_indices lists[KP_PLAY_KINDS];
} kp_play;

kp_play kp_judge_play(const kp_trace *trace, const kp_replay *replay);
void kp_free_play(kp_play *play);

/* One item of a list, as docs/json.md describes it. */
json_t *kp_play_json(const kp_play *play, kp_play_kind kind, size_t index, kp_diag *diag);
