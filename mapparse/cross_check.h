/* Checks that the maps and the executables agree about which IDs are live. */
#pragma once

#include "mapparse/id_source.h"

bool kp_same_ids(const kp_ids *a, const kp_ids *b);

/* Fails unless the maps and the executables have the same IDs, allowing for executables that came
 * without a map. Of `names` it uses only symbol_of. */
bool kp_check_agreement(const kp_id_sources *maps, const kp_id_sources *executables,
                        const kp_id_names *names, kp_diag *diag);
