/* Checks and removes the packs that are already where a SKU's files go. */
#pragma once

#include "packager/pack/writer.h"

/* False if the file is absent or is no pack. Reads only the header. */
bool kp_peek_kind(const char *path, kea_pack_kind *kind);

/* Whether the file exists and is one of these, by any path. */
bool kp_is_one_of_files(const char *path, const kp_strings *paths);

/* Fails if writing the files would destroy a base, or a file of some other pack. */
bool kp_check_outputs(const kp_pack_files *files, const kp_strings *bases, kp_diag *diag);

/* Removes the parts and volumes that an earlier pack at the first file's path had. */
bool kp_remove_old_members(const kp_pack_files *files, kp_diag *diag);
