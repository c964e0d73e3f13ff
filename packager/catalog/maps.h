/* World maps in the catalog. A map's tilesets say how its images are cut, so its tiles are assets
 * without a rule for each image. */
#pragma once

#include "packager/catalog/catalog.h"

/* Its key in kp_catalog.cut_by_guid. */
uint64_t kp_map_cut_guid(const kp_import_cut *wanted);

/* Adds the pieces that the imported maps call for. Whatever is wrong with one is left for
 * kp_check_map_cuts, so that a broken map stops only the SKUs that ship it. */
bool kp_cut_as_maps_say(kp_catalog *catalog, kp_diag *diag);

/* Fails unless the catalog's pieces are those that the built map means. */
bool kp_check_map_cuts(const kp_catalog *catalog, const kp_import *world, kp_diag *diag);

/* The place in kp_catalog.cuts of what a map asks for, or KP_NONE. */
uint32_t kp_find_map_cut(const kp_catalog *catalog, const kp_import_cut *wanted);
