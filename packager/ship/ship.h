/* From a plan to its files. */
#pragma once

#include "packager/pack/writer.h"
#include "packager/plan/plan.h"
#include "packager/ship/layout.h"

typedef struct kp_shipment {
    kp_plan *plan; /* checked, and with a ledger */
    const char *path;
    kp_strings bases; /* the packs that it goes on top of, the lowest first; borrowed */

    /* The result, for kp_free_shipment. */
    kp_pack_files files; /* their drafts no longer have an index */
    kp_layout layout;    /* what each of those holds */
    kp_inventory inventory;
} kp_shipment;

/* Warns if a patch or an add-on is about to replace a whole pack. */
void kp_review_shipment(const kp_shipment *shipment, kp_diag *diag);

/* Also sets the plan's weights and files. On failure the old files are as they were. */
bool kp_ship(kp_shipment *shipment, kp_diag *diag);
void kp_free_shipment(kp_shipment *shipment);
