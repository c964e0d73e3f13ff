/* What the two ends of a file tell, without reading what lies between. */
#pragma once

#include "packager/scan/scan.h"

/* Appends the references of the file's own footer, if it has one. Sets `*is_stock` to whether its
 * name or its start suggests a format with a stock scanner. */
bool kp_scan_ends(const kp_project *project, const kp_source *source, kp_scan *scan, bool *is_stock,
                  kp_diag *diag);
