/* Prints the answer of `why`. */
#pragma once

#include "packager/explain/why.h"

void kp_print_why(const kp_why *why);
