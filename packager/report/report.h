/* One HTML page about all of a project's SKUs. The page itself is in page/. */
#pragma once

#include "base/buffer.h"
#include "packager/plan/replay.h"

/* Fails if a SKU is not packed or is out of date, or if a file cannot be read. `jobs` threads make
 * the thumbnails. */
bool kp_make_report(kp_buffer *html, const kp_replayer *replayer, unsigned jobs, kp_diag *diag);
