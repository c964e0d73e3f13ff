/* What a patch would do to the project's own add-ons. */
#pragma once

#include "packager/ship/ship.h"

/* Warns for each add-on, as it was last packed, that needs an asset which the patch removes. */
void kp_warn_of_broken_addons(const kp_ship_request *request, kp_diag *diag);
