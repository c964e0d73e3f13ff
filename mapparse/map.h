/* Reading a linker's map, whichever linker wrote it. */
#pragma once

#include "mapparse/dialect.h"

/* What depends on the map. That decides how to treat a map that may be incomplete. */
typedef enum kp_map_use {
    KP_MAP_CHECKED, /* nothing: it is compared with an executable */
    KP_MAP_LISTED,  /* a list for a person to read */
    KP_MAP_TRUSTED, /* a pack */
} kp_map_use;

/* Adds to `live` each surviving symbol that starts with one of `prefixes`. "-" is standard input.
 * Returns NULL for a map that is unknown or cut off. */
const kp_dialect *kp_read_map(const char *path, kp_map_use use, kp_strings prefixes, kp_pool *live,
                              kp_diag *diag);

/* What to call the map in a message. */
const char *kp_map_label(const char *path);
