/* Says which packs `audit`, `why` and `report` describe. */
#pragma once

#include "packager/plan/replay.h"

#include <jansson.h>

/* A list of {sku, path, state}. */
json_t *kp_judged_packs_json(const kp_judged_packs *packs);

/* A remark for each. None is a warning, since a pack may be moved away once it is made. */
void kp_print_judged_packs(const kp_judged_packs *packs);
