/* Finds out what a plan would ship, without writing a pack: all of it, or only what edits have
 * touched since the last survey that was published. */
#pragma once

#include "packager/live/atlases.h"
#include "packager/live/versions.h"
#include "packager/workspace/plans.h"

/* What a whole survey leaves for the partial ones of the same plan. Zeroed, it allows none. */
typedef struct kp_baseline {
    kp_plan_mark mark;
    kp_pack_tag *tags; /* as the pack spells those of the catalog */
    kp_links pieces;   /* by sheet */
    kp_atlas_map atlases;
    kp_guids holes;
    uint64_t holes_hash;
    int64_t spare_bytes; /* the pack may grow by this much and be sure to keep its budgets */
} kp_baseline;

typedef struct kp_survey {
    const kp_plan *plan;
    bool is_whole;
    kp_versions versions; /* of every GUID that it has looked at */
    kp_pack_contents contents;
    kp_payload_source payloads;
    kp_plan_mark mark;
    bool is_over_budget; /* only a whole one can tell */
    int64_t spare_bytes; /* likewise */
    kp_shipment shipment;
    kp_arena arena;
} kp_survey;

/* Each survey must be freed whatever happens. */
bool kp_survey_all(kp_survey *survey, const kp_workspace *workspace, const kp_ship_request *request,
                   const kp_ledger *ledger, kp_diag *diag);

/* With `with_updated`, it also covers all that the ledger has as updated. Failure with no error
 * means that it takes a whole survey. */
bool kp_survey_edits(kp_survey *survey, const kp_workspace *workspace, const kp_plan *plan,
                     const kp_baseline *baseline, const kp_ledger *ledger, bool with_updated,
                     kp_diag *diag);
void kp_free_survey(kp_survey *survey);

/* Call it once the survey is published. `growth` is at least what that added to a fresh pack. */
void kp_advance_baseline(kp_baseline *baseline, const kp_survey *survey, uint64_t growth);
void kp_free_baseline(kp_baseline *baseline);
