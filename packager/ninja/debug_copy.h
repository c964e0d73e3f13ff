/* NAME.debug: the link that still has its relocations and line numbers, from which a chain of code
 * to an ID can be read. The program that ships is made from it, and keeps neither. */
#pragma once

#include "packager/ninja/plan.h"

/* Where the target and its tools allow it, sets the plan's `debug_copy` and `strip_command` and
 * changes its commands to suit. Otherwise the link stays a plain one. */
void kp_plan_debug_copy(kp_arena *arena, kp_sku_plan *plan);
