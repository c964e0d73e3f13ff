/* What each SKU ships: as it was packed if that still holds, and else as it would be now. */
#pragma once

#include "packager/plan/replay.h"

typedef enum kp_sku_state {
    KP_SKU_UNASKED,
    KP_SKU_PACKED,
    KP_SKU_PLANNED,
    KP_SKU_UNKNOWN
} kp_sku_state;

typedef struct kp_sku_view {
    kp_sku_state state;
    kp_replay replay;       /* empty if the state is unknown */
    kp_judged_packs judged; /* its own pack, if it is packed */
    kp_diag notes;          /* why it is not packed */
} kp_sku_view;

/* By SKU. A zeroed one is empty. */
typedef KP_ARRAY(kp_sku_view) kp_sku_views;

void kp_free_sku_views(kp_sku_views *views);

struct kp_editor;

/* The project must have no errors. */
const kp_sku_view *kp_view_of_sku(struct kp_editor *editor, const kp_sku *sku);
