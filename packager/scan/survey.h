/* Looks at the ends of many files at once, ahead of a walk that takes them one at a time. */
#pragma once

#include "packager/cache/ledger.h"

/* Enters what it finds in the ledger. A file that gives any trouble is left for its own scan. */
void kp_survey_ends(const kp_project *project, kp_ledger *ledger, const uint32_t *assets,
                    size_t count);
