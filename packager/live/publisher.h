/* Keeps a running game up to date with a workspace. It packs once, and from then on writes only
 * what has changed, to a file beside the pack that kea_refresh reads. */
#pragma once

#include "packager/workspace/pack.h"

typedef struct kp_publisher kp_publisher;

/* Copies the request, whose strings and lists must stay valid. Reads and writes nothing yet. */
kp_publisher *kp_open_publisher(kp_workspace *workspace, const kp_pack_request *request);

/* Call it after kp_note_changes and before kp_end_workspace_request.
 *
 * The first success packs, and returns the object of `pack --json` with "event": "packed". Later
 * ones return {"event": "updated", "changed": [names], "removed": [names], "assets": count,
 * "bytes": written}. If nothing differs, the lists are empty and nothing is written.
 *
 * NULL on failure: the game keeps the last good state, and the next success catches up. It fails
 * while another publisher has the pack. If another program has replaced the pack or removed its
 * updates, the next call repairs that. */
json_t *kp_publish(kp_publisher *publisher, kp_diag *diag);

/* The updates stay, since a game may still be using them. The next pack removes them. */
void kp_close_publisher(kp_publisher *publisher);
