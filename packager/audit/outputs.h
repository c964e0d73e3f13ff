/* What the outputs of cookers referred to when they were last packed. No cooker runs for this. */
#pragma once

#include "packager/catalog/catalog.h"

/* The assets with cookers that, in some SKU's last pack, refer to a sought asset or to a piece of
 * it, other than by name in a rule. `is_sought` is by asset. A pack that cannot be read is passed
 * over. Free the items. */
kp_indices kp_find_outputs_naming(const kp_catalog *catalog, const bool *is_sought);
