/* Gives pages to their atlas's cookers, as PNG files. */
#pragma once

#include "packager/atlas/layout.h"

/* Sets each page's `cookers`, as the SKU chooses them. The sides of one that has any are rounded up
 * to a multiple of 4. */
bool kp_choose_page_cookers(kp_pages *pages, const kp_plan *plan, kp_arena *arena, kp_diag *diag);

/* Replaces the `source` of each page that has cookers by their output, which is in the arena. */
bool kp_cook_pages(kp_pages *pages, const kp_plan *plan, kp_arena *arena, kp_diag *diag);
