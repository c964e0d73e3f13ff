/* For a type's `verify`: a stored asset's footer must account for each asset that it names. */
#pragma once

#include "runtime/kea.h"

#include <stdbool.h>

/* Whether the asset needs `guid`, or the pack lists that as a hole. */
bool kp_is_accounted_for(const kea_pack *pack, const kea_asset *asset, uint64_t guid);

/* No more GUIDs than this can pass that test. */
size_t kp_most_accounted_for(const kea_pack *pack, const kea_asset *asset);
