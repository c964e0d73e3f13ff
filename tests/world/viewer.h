/* A program that reads a built map as a game would, through kea.h alone. */
#pragma once

#include "kea.h"

#include <stdio.h>

/* Prints every record, and returns how many could not be read. `pack` may be NULL. */
size_t describe(FILE *out, const kea_pack *pack, const kea_world *world);

/* Draws an orthogonal map's tile and image layers at that time, and returns the greatest
 * difference in any channel from the picture in `png_path`. */
int compare(const kea_pack *pack, const kea_world *world, const char *png_path, uint64_t time);

void must(kea_status status);
