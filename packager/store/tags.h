/* Edits to tags. Each checks its result; kp_write_edit is left to do. A tag is a KP_FIELD_TAG,
 * whose value is NULL where the whole key is meant. */
#pragma once

#include "packager/store/edit.h"

/* A key that is new and is given no value takes those that assets have for it. */
bool kp_declare_values(kp_edit *edit, const kp_fields *tags, kp_diag *diag);

/* These two change tags.ket and every record. `to` has a value if `from` has. */
bool kp_rename_tag(kp_edit *edit, kp_field from, kp_field to, kp_diag *diag);
bool kp_remove_tags(kp_edit *edit, const kp_fields *tags, kp_diag *diag);

/* Takes the tag from these assets, even where a rule gives it. */
bool kp_unset_tag(kp_edit *edit, kp_field tag, const kp_strings *typed, kp_diag *diag);
