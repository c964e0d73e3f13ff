#pragma once

#include "mapparse/live_ids.h"
#include "packager/project/project.h"

/* Fails unless each of the SKU's `programs` is among the link's executables.
 * A link that has only trusted maps needs a map for each. */
bool kp_check_programs(const kp_sku *sku, const kp_link *link, kp_diag *diag);
