/* Tells a running game what to load again. Copy this file and reload.c into a game. */
#pragma once

#include "kea.h"

/* Start with all zeros, and free `guids` at the end. */
typedef struct Changes {
    uint64_t *guids; /* ascending */
    size_t count;
    int is_unknown; /* something changed, but there was no memory to list it */
} Changes;

/* Call it once a frame, while no other thread uses the pack. After a failure the pack is as it was,
 * and nothing is listed. */
kea_status refresh_pack(kea_pack *pack, Changes *changes);

/* Whether the last refresh changed the asset, or anything that it needs. A map, for one, must be
 * drawn again when a tile or an atlas page changes. */
int needs_reload(const kea_pack *pack, const Changes *changes, const AssetID *id);
