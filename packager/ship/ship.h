/* From a plan to its files. */
#pragma once

#include "packager/atlas/images.h"
#include "packager/formats/trace.h"
#include "packager/pack/writer.h"
#include "packager/plan/packing.h"
#include "packager/ship/layout.h"

/* All of it is borrowed. */
typedef struct kp_ship_request {
    const kp_plan *plan; /* it must have been checked */
    const char *path;
    kp_strings bases;      /* the packs that it goes on top of, the lowest first */
    const kp_trace *order; /* from kp_read_order; may be NULL */
} kp_ship_request;

/* The result. It borrows from the request's plan and path. */
typedef struct kp_shipment {
    kp_packing packing;
    kp_pack_files files; /* their drafts no longer have an index */
    kp_layout layout;    /* what each of those holds */
    kp_inventory inventory;
    kp_atlas_images images;
    bool is_trial;
    kp_arena arena;
} kp_shipment;

/* Warns if a patch or an add-on is about to replace a whole pack. */
void kp_warn_of_replacing(const kp_ship_request *request, kp_diag *diag);

/* On failure the old files are as they were, and the packing is whole only if it is over its
 * budget. The shipment must be freed whether or not this succeeds. */
bool kp_ship(kp_shipment *shipment, const kp_ship_request *request, kp_diag *diag);

/* The same, but it writes nothing and leaves budgets to the caller. The inventory then has all that
 * the SKU ships, with what its bases hold. Only a whole pack that is not split gets a draft. */
bool kp_try_shipping(kp_shipment *shipment, const kp_ship_request *request, kp_diag *diag);
void kp_free_shipment(kp_shipment *shipment);
