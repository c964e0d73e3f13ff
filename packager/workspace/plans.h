/* The plans that a workspace keeps, one for each SKU. */
#pragma once

#include "packager/workspace/workspace.h"

/* `assets` is from kp_update_catalog. Each plan takes them in when it is next asked for. */
void kp_outdate_plans(kp_workspace *workspace, const kp_indices *assets);
void kp_free_plans(kp_workspace *workspace);

/* A digest of all that a link's live IDs depend on beside the project. False if there is none,
 * because a file is too recent, is a stream, or has a library at fault. */
bool kp_seal_link(const kp_link *link, kp_digest *seal);
