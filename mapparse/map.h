/* Reading a linker's map, whichever linker wrote it. */
#pragma once

#include "mapparse/dialect.h"

/* Adds to `live` each surviving symbol that starts with one of `prefixes`. "-" is standard input.
 * Returns NULL for a map that is unknown or cut off. */
const kp_dialect *kp_read_map(const char *path, kp_strings prefixes, kp_pool *live, kp_diag *diag);

/* What to call the map in a message. */
const char *kp_map_label(const char *path);
