/* What every request that changes the project ends with. */
#pragma once

#include "packager/editor/exchange.h"

/* Brings the view and the status up to date, and adds the versions and warnings to the answer. */
void kp_answer_change(kp_exchange *x, bool has_moved_files);
