/* What a survey has found that the game does not see yet: as a patch, and as a report. */
#pragma once

#include "packager/live/survey.h"

#include <jansson.h>

bool kp_has_news(const kp_survey *survey, const kp_ledger *ledger);

/* The patch lies over what the game sees, or with `over_pack` over the pack alone. `*count` is how
 * many GUIDs it speaks of. The draft is to be freed whatever happens. */
bool kp_draft_update(kp_draft *draft, size_t *count, const kp_survey *survey,
                     const kp_ledger *ledger, bool over_pack, kp_diag *diag);

/* Records the survey in the ledger, and returns the "updated" object of kp_publish. */
json_t *kp_record_update(kp_ledger *ledger, const kp_survey *survey, bool is_packed,
                         uint64_t written);
