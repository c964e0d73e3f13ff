/* The answer of `why`, as JSON. */
#pragma once

#include "packager/explain/why.h"

#include <jansson.h>

json_t *kp_why_json(const kp_why *why, const kp_judged_packs *packs);

/* A list of {sku, path, state}. */
json_t *kp_judged_packs_json(const kp_judged_packs *packs);
