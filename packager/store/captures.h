/* Text that holds what a glob captured from a name, such as "voice/{lang}/". */
#pragma once

#include "packager/catalog/catalog.h"

/* Returns `text` with each of the glob's captures filled in from `name`, which must match. NULL,
 * with an error, if the glob has captures and `text` asks for another. */
const char *kp_fill_captures(const char *text, const kp_glob *glob, const char *name,
                             kp_arena *arena, kp_diag *diag);

/* The first "{word}" in `text`, or NULL. */
const char *kp_find_capture(const char *text);

/* Whichever of the asset's two names the glob matches. It must match one. */
const char *kp_matched_name(const kp_glob *glob, const kp_asset *asset);
