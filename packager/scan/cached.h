/* Spares a scan whose result the cache has. */
#pragma once

#include "packager/scan/inquiry.h"

typedef struct kp_scan_job {
    kp_digest settings; /* all that it depends on, but for the tool and what goes through inquiry */
    /* Appends to the scan's references. */
    bool (*run)(kp_inquiry *inquiry, const void *context, kp_diag *diag);
    const void *context;
} kp_scan_job;

/* Leaves the job's questions and answers in the inquiry's log. */
bool kp_scan_or_recall(kp_inquiry *inquiry, const kp_scan_job *job, kp_diag *diag);

/* Takes the turn at the cache if the asset's source is new to it, as work is then ahead. */
bool kp_claim_if_unknown(kp_ledger *ledger, uint32_t asset, kp_diag *diag);
