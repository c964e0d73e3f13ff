/* Prints the answer of `why`. */
#pragma once

#include "packager/explain/why.h"

void kp_print_why(const kp_why *why);
void kp_print_why_json(const kp_why *why, const kp_judged_packs *packs);
