/* A plan's weights as a file beside its record: a row for each asset that ships, in order. */
#pragma once

#include "packager/plan/plan.h"

#define KP_WEIGHTS_PATH "%s/%s/keapack.weights" /* the state folder and the SKU */

/* `*hash` is for the record, so that the two files cannot be of different runs. */
bool kp_write_weights(const kp_plan *plan, uint64_t *hash, kp_diag *diag);

/* False if the file is absent or is another. */
bool kp_read_weights(kp_plan *plan, uint64_t hash);
