/* Packs one SKU of a workspace, and leaves the record of it. */
#pragma once

#include "packager/workspace/workspace.h"

#include <jansson.h>

/* After a pack's path, names its publisher's lock. The publisher touches that before each update,
 * and publishes again when it is removed. */
#define KP_PACK_LOCK_SUFFIX ".live.lock"

/* All of it is borrowed. */
typedef struct kp_pack_request {
    const char *sku;
    kp_link link;
    const char *path;    /* NULL for the SKU's own, in the state folder */
    kp_strings bases;    /* in place of the SKU's `base` */
    const char *depfile; /* may be NULL */
    bool is_strict;      /* a warning, also one that is in `diag` already, stops it */
    bool is_published;   /* for kp_publish, which sees to the pack's updates and needs a plan */
} kp_pack_request;

const char *kp_pack_path(const kp_project *project, const kp_sku *sku,
                         const kp_pack_request *request, kp_arena *arena);

/* Returns what `pack --json` prints, or NULL on failure. The workspace must keep its work.
 * Updates that were published for the old pack are removed. */
json_t *kp_pack_sku(kp_workspace *workspace, const kp_pack_request *request, kp_diag *diag);
