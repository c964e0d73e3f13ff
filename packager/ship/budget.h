/* How a SKU's files compare with its `budget`. */
#pragma once

#include "packager/plan/packing.h"

/* For the whole, the size of all files that the SKU writes. For a part, the stored data of the
 * assets that it selects, and of their pieces. */
uint64_t kp_budget_used(const kp_plan *plan, const kp_packing *packing, const kp_budget *budget,
                        kp_diag *diag);

/* Whether any budget is exceeded. Adds an error for each, with the heaviest roots and assets. */
bool kp_exceeds_budgets(const kp_plan *plan, const kp_packing *packing, kp_diag *diag);
