/* What a patch or an add-on holds. */
#pragma once

#include "packager/diff/inventory.h"
#include "packager/plan/plan.h"

/* Leaves in `whole` only what the stack that `reader` has open lacks, or has in another form.
 * `base` is that stack's inventory. */
void kp_narrow_to_patch(kp_inventory *whole, const kp_inventory *base, const kp_reader *reader,
                        kea_pack_kind kind);

/* Lists the roots that a narrowed add-on leaves to its base, and whether any base will do. */
void kp_list_taken_roots(kp_inventory *addon, const kp_plan *plan);
