/* How a result lies in a team's cache: an entry with the action's key and note, which names the
 * blob as an object. The blob goes first, so that no entry names one that never came. */
#pragma once

#include "packager/remote/remote.h"

/* For a process without a runner. `note` is what the action's `run` would have left in its call.
 * False if the server has not taken it. */
bool kp_publish_result(kp_remote *remote, kp_digest key, const kp_buffer *note,
                       const kp_buffer *blob);
