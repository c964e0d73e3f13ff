/* Which files in the state folder are keapack's. Another build system may use the folder too. */
#pragma once

#include "packager/ninja/plan.h"

/* The first line of our file for Ninja starts so. */
#define KP_NINJA_MARK "# Written by `keapack build`"

#define KP_OTHER_STATE_CURE "remove it, or give keapack another folder with -B"

/* The path of that file: KP_NINJA_FILE, or a second name where another program has taken that. */
const char *kp_ninja_file(kp_arena *arena, const char *state);

/* Removes the file of the second name, once the first is free again. */
bool kp_remove_old_ninja_file(kp_arena *arena, const char *state, kp_diag *diag);

/* Fails if building the SKU would replace a file that keapack did not write. */
bool kp_check_products(kp_arena *arena, const kp_sku_plan *plan, kp_diag *diag);

/* Notes that a link is about to make these files, which share a folder. */
bool kp_claim_products(const kp_strings *files, kp_diag *diag);

/* Removes what an earlier build left for a target, or for code, that the SKU no longer has. */
bool kp_remove_old_products(kp_arena *arena, const kp_sku_plan *plan, kp_diag *diag);
