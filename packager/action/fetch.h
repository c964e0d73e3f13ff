/* Brings results from the team's cache into the local one, where the batch then finds them. */
#pragma once

#include "packager/action/action.h"

/* For the shared actions among `wanted`. It calls the batch's `delegate` for those that the team
 * lacks. False, with an error, only if that fails. */
bool kp_fetch_shared(kp_runner *runner, const kp_batch *batch, const kp_indices *wanted,
                     kp_diag *diag);
