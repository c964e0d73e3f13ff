/* What an asset refers to because of its type: a sheet's pieces, the next sound, a map's tiles. */
#pragma once

#include "packager/scan/scan.h"

/* Appends to the scan's references. Their places' files live as long as the catalog. */
bool kp_scan_cooked(const kp_catalog *catalog, uint32_t index, kp_scan *scan, kp_diag *diag);

/* Only tells whether that would succeed. */
bool kp_try_scanning_cooked(const kp_catalog *catalog, uint32_t index, kp_diag *diag);
