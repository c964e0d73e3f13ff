/* What an asset refers to, as written: by `import` rules, and by the scanners that match it. */
#pragma once

#include "packager/catalog/catalog.h"

enum { KP_LARGEST_SCANNED_FILE = 1000000000 };

/* Appends to `out`, a heap array that points into `arena` and the project. A scanner's references
 * have no file in their place, and have a line wherever one can be told. */
bool kp_scan_asset(kp_project *project, kp_catalog *catalog, uint32_t index, kp_arena *arena,
                   kp_references *out, kp_diag *diag);
