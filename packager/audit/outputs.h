/* What the outputs of cookers referred to when they were last packed. No cooker runs for this. */
#pragma once

#include "packager/catalog/catalog.h"

/* The assets with cookers that, in some SKU's last pack, refer to this asset or to a piece of it,
 * other than by name in a rule. A pack that cannot be read is passed over. Free the items. */
kp_indices kp_find_outputs_naming(const kp_catalog *catalog, uint32_t asset);
