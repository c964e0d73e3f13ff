/* Digests of files, without holding a large one in memory. */
#pragma once

#include "packager/action/runner.h"

/* As kp_content_digest gives it. Fails unless the file has that stamp throughout. */
bool kp_digest_file(const char *path, kp_stamp stamp, kp_progress progress, kp_digest *content,
                    kp_diag *diag);

/* One digest of the names and bytes of these sources, in any order. Those whose contents are not
 * known are read, on all threads. One that cannot be read counts by its name alone. */
kp_digest kp_digest_contents(kp_runner *runner, const kp_indices *handles);
