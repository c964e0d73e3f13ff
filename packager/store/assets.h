/* Edits to the records of assets. Each checks its result; kp_write_edit is left to do. */
#pragma once

#include "packager/store/edit.h"

/* Takes away the fields like those in `unset`, then gives those in `set`. References add up, and
 * anything else replaces what the record had. A tag's value may hold the captures of the globs in
 * `typed`, and `align` may be in pixels. */
bool kp_amend_assets(kp_edit *edit, const kp_strings *typed, kp_fields *set, const kp_fields *unset,
                     kp_diag *diag);

/* Forgets the records that the names or globs match. Their files need not exist. */
bool kp_forget_assets(kp_edit *edit, const kp_strings *typed, kp_diag *diag);
