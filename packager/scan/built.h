/* What a cooked asset refers to by its nature: a sheet's pieces, the next sound, a map's tiles. */
#pragma once

#include "packager/scan/inquiry.h"

/* Appends to the scan's references. The places' files live as long as the catalog and the cache. */
bool kp_scan_cooked(kp_inquiry *inquiry, kp_diag *diag);

/* Only tells whether that would succeed. */
bool kp_try_scanning_cooked(kp_catalog *catalog, uint32_t index, kp_diag *diag);
