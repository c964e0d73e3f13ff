/* The parts of the page's data. */
#pragma once

#include "packager/audit/findings.h"
#include "packager/report/data.h"

/* One item of "skus". */
void kp_describe_sku(kp_data *data, const kp_replay *replay, kp_diag *diag);

/* "audit". */
void kp_describe_findings(kp_data *data, const kp_findings *findings);

/* "pictures" and "withoutThumbnail", and in `pngs` a line of base64 for each picture. One that
 * cannot be decoded has none. */
void kp_make_thumbnails(kp_data *data, const kp_catalog *catalog, unsigned jobs,
                        kp_progress progress, kp_buffer *pngs);
