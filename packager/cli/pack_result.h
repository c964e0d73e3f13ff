/* Prints what `pack` reports. The text is made from the JSON value alone. */
#pragma once

#include "packager/action/runner.h"

#include <jansson.h>

/* Adds the work to the result, or else prints it as remarks. */
void kp_explain_work(json_t *result, const kp_work_log *log, bool as_json);

/* Releases the result. */
void kp_print_pack_result(json_t *result, bool as_json);
