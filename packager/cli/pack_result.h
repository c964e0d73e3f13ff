/* What `pack` reports, as one JSON value. The text is made from that alone. */
#pragma once

#include "packager/ship/ship.h"

#include <jansson.h>

json_t *kp_pack_result(const kp_ship_request *request, const kp_shipment *shipment);

/* A copy, as a run that finds nothing to do would give it. */
json_t *kp_repeated_pack_result(const json_t *result);

/* Adds the ledger's work to the result, or else prints it as remarks. */
void kp_explain_work(json_t *result, const kp_ledger *ledger, bool as_json);

/* Releases the result. */
void kp_print_pack_result(json_t *result, bool as_json);
