/* Writes a pack's assets out as files. */
#pragma once

#include "base/progress.h"
#include "packager/read/reader.h"

/* Each asset goes to `folder`/its label. A name that would lead elsewhere, by itself or through a
 * symbolic link below `folder`, is refused before anything is written. */
bool kp_extract_pack(const kp_reader *reader, const char *folder, kp_progress progress,
                     kp_diag *diag);
