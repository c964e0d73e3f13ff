/* Checks a finished pack against what a SKU bars. */
#pragma once

#include "packager/catalog/catalog.h"
#include "packager/read/reader.h"

/* Fails if a file of the stack, or a part beside one, holds an asset that the SKU bars. An asset
 * that a patch hides is still there. Warns of assets that the project no longer has. */
bool kp_check_unbarred(kp_reader *stack, const kp_catalog *catalog, const kp_sku *sku,
                       kp_diag *diag);
