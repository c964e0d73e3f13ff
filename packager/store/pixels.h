/* An alignment point in pixels. A record holds it as fractions of the asset's size. */
#pragma once

#include "packager/store/edit.h"

/* Gives that point, such as "8px,16px", to the `align` that each asset's record must have already.
 * `picked` are indices in `before`. */
bool kp_align_by_pixels(kp_edit *edit, const kp_indices *picked, const char *point, kp_diag *diag);
