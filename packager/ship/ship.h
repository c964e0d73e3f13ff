/* From a plan to its files. */
#pragma once

#include "packager/pack/writer.h"
#include "packager/plan/plan.h"

typedef struct kp_shipment {
    kp_plan *plan; /* checked, and with a ledger */
    const char *path;
    unsigned jobs;

    kp_pack_files files; /* the result, for kp_free_pack_files */
} kp_shipment;

/* Also sets the plan's weights and files. On failure the old files are as they were. */
bool kp_ship(kp_shipment *shipment, kp_diag *diag);
