/* Prints the answer of `why`. */
#pragma once

#include "packager/explain/why.h"

void kp_print_why(const kp_why *why);

/* Lists the images that make a page of an atlas ship. False if no page has that name or GUID. */
bool kp_print_why_page(const kp_replay *replay, const char *typed, bool as_json);
