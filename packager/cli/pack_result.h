/* What `pack` reports, as one JSON value. The text is made from that alone. */
#pragma once

#include "packager/ship/ship.h"

#include <jansson.h>

json_t *kp_pack_result(const kp_shipment *shipment);

/* Releases the result. */
void kp_print_pack_result(json_t *result, bool as_json);
