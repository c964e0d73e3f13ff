/* Says which packs `audit`, `why` and `report` describe. */
#pragma once

#include "packager/explain/why_json.h"

/* A remark for each. None is a warning, since a pack may be moved away once it is made. */
void kp_print_judged_packs(const kp_judged_packs *packs);
