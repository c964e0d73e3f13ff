/* Adds the pieces of one cut to the catalog. Adding moves the assets, so they are named by index.
 */
#pragma once

#include "packager/catalog/catalog.h"

/* Starts a cut of `image` with no pieces yet, which kp_catalog.cut_by_guid finds under `guid`. */
void kp_begin_cut(kp_catalog *catalog, uint32_t image, uint64_t guid, kp_cut cut);

/* These add to the newest cut. A piece's name is the image's, `#` and `label`. */
bool kp_add_piece(kp_catalog *catalog, uint32_t image, kp_image size, const char *label,
                  kp_frame frame, kp_diag *diag);
bool kp_add_cells(kp_catalog *catalog, uint32_t image, kp_image size, kp_diag *diag);
