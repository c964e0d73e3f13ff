/* The parts of the page's data. */
#pragma once

#include "packager/audit/findings.h"
#include "packager/explain/chain.h"
#include "packager/report/data.h"

/* What a SKU ships, as one object. */
void kp_describe_sku(kp_data *data, const kp_replay *replay, kp_diag *diag);

/* Why it does, as one object. This scans every asset that the SKU leaves out. */
void kp_describe_reasons(kp_data *data, const kp_replay *replay, kp_diag *diag);

/* The steps to a root, as a list. Returns the chain's advice, which the tracer owns. */
const char *kp_describe_root(kp_data *data, const char *key, kp_tracer *tracer,
                             const kp_root *root);

/* "audit". */
void kp_describe_findings(kp_data *data, const kp_findings *findings);

/* "pictures" and "withoutThumbnail", and in `pngs` a line for each picture: its thumbnail in
 * base64, and perhaps a space and a larger copy. One that cannot be decoded has no line. */
void kp_make_thumbnails(kp_data *data, const kp_catalog *catalog, unsigned jobs,
                        kp_progress progress, kp_buffer *pngs);
