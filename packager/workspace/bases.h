/* Finds the packs that a SKU's `base` stands for. */
#pragma once

#include "packager/workspace/workspace.h"

/* The lowest first, with those that a base SKU is itself based on. Fails if such a SKU is not
 * packed or is out of date. The paths are in the arena. */
bool kp_find_bases(kp_workspace *workspace, const kp_sku *sku, kp_arena *arena, kp_strings *paths,
                   kp_diag *diag);
