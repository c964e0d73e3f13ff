/* What packing a SKU reports, as one JSON value. */
#pragma once

#include "packager/ship/ship.h"

#include <jansson.h>

json_t *kp_pack_result(const kp_ship_request *request, const kp_shipment *shipment);

/* A copy, as a run that finds nothing to do would give it. */
json_t *kp_repeated_pack_result(const json_t *result);
