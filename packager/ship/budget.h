/* How a SKU's files compare with its `budget`. The plan must have weights and files. */
#pragma once

#include "packager/plan/plan.h"

/* For the whole, the size of all files that the SKU writes. For a part, the stored data of the
 * assets that it selects, and of their pieces. */
uint64_t kp_budget_used(const kp_plan *plan, const kp_budget *budget, kp_diag *diag);

/* Adds an error, with the heaviest roots and assets, for each budget that is exceeded. */
bool kp_check_budgets(kp_plan *plan, kp_diag *diag);
