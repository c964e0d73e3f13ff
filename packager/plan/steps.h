/* The steps of kp_make_plan, and what they share. */
#pragma once

#include "packager/plan/plan.h"

void kp_find_roots(kp_plan *plan, kp_diag *diag);
void kp_find_supported_roots(kp_plan *plan, kp_diag *diag);

/* Does nothing if the asset is barred. */
void kp_add_plan_root(kp_plan *plan, kp_root root);

/* Adds `gap`, which names an asset that exists, if that is barred. Returns whether it is. */
bool kp_add_gap_if_barred(kp_plan *plan, kp_gap gap);

/* Adds `gap` as missing, or as waived. */
void kp_add_missing_gap(kp_plan *plan, kp_gap gap, bool waived);

/* A set that would hold a dangling link lacks a file: adds a gap like `gap` for each. */
void kp_add_dangling_gaps(kp_plan *plan, const kp_selection *selection, kp_gap gap);

/* The same for what a cooker reads. No bar excuses such a link, since a cooker is given it all. */
void kp_add_dangling_ingredients(kp_plan *plan, const kp_selection *selection, uint32_t asset,
                                 kp_place place);
