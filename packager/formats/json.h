/* JSON as people save it. */
#pragma once

#include "base/diag.h"

#include <jansson.h>

/* Takes any encoding that kp_decode_text does. Every number is a real. NULL, with an error at its
 * line, if it is malformed. Release it with json_decref. */
json_t *kp_parse_json(const char *path, const void *bytes, size_t size, kp_diag *diag);
