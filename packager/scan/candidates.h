/* Where a reference has several candidates, a stock scanner reads them all, since it cannot know
 * which one a SKU will take. */
#pragma once

#include "packager/scan/scan.h"

/* Drops the references that are written in candidates which a SKU with these bars passes over. */
void kp_choose_candidates(const kp_catalog *catalog, const uint8_t *bars, uint32_t asset,
                          kp_scan *scan);
