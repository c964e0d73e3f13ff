/* Which source files go into a SKU's pack, be it as they are or through cooking. */
#pragma once

#include "packager/plan/plan.h"

/* Sets `used[asset]` for each asset that ships, each sheet with a piece that does, and each file
 * that is read to scan, cook or cut one of those. */
void kp_mark_used_sources(const kp_plan *plan, bool *used);
