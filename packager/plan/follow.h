/* Scans an asset that the walk has reached, and turns its references into edges, a footer and gaps.
 */
#pragma once

#include "packager/plan/plan.h"
#include "packager/scan/scan.h"

typedef struct kp_follower kp_follower;

kp_follower *kp_begin_following(kp_plan *plan, kp_diag *diag);

/* Cooks these, which must await it, on all threads. */
bool kp_cook_ahead_of(kp_follower *follower, const kp_indices *assets);

/* Scans those that await no cooking, on all threads. They are to be followed next, in this order.
 */
bool kp_scan_ahead_of(kp_follower *follower, const uint32_t *assets, size_t count);

/* A kp_expander whose context is a follower. It stops at an asset that awaits cooking. */
bool kp_follow_asset(void *follower, uint32_t asset, kp_edges *edges);
size_t kp_references_followed(const kp_follower *follower);

/* Frees it. False if a scan has failed. */
bool kp_end_following(kp_follower *follower);

/* An empty scan that reads a cooker's output wherever the plan's walk does. */
kp_scan kp_scan_as_walked(const kp_plan *plan);
