/* Packs one SKU of a workspace, and leaves the record of it. */
#pragma once

#include "packager/workspace/workspace.h"

#include <jansson.h>

/* All of it is borrowed. */
typedef struct kp_pack_request {
    const char *sku;
    kp_link link;
    const char *path;    /* NULL for the SKU's own, in the state folder */
    kp_strings bases;    /* in place of the SKU's `base` */
    const char *depfile; /* may be NULL */
    bool is_strict;      /* a warning, also one that is in `diag` already, stops it */
} kp_pack_request;

/* Returns what `pack --json` prints, or NULL on failure. The workspace must keep its work. */
json_t *kp_pack_sku(kp_workspace *workspace, const kp_pack_request *request, kp_diag *diag);
