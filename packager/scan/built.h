/* What a cooked asset refers to by its nature: a sheet's pieces, the next sound, a map's tiles. */
#pragma once

#include "packager/catalog/catalog.h"

/* Appends as kp_scan_asset does. The places' files live as long as the catalog. */
bool kp_scan_cooked(kp_catalog *catalog, uint32_t index, kp_arena *arena, kp_references *out,
                    kp_diag *diag);
