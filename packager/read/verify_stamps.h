#pragma once

#include "mapparse/live_ids.h"
#include "packager/read/reader.h"

/* Fails if `ids`, the records of an executable, have another stamp than the stack has. */
bool kp_verify_stamps(const kp_reader *reader, const char *executable, const kp_ids *ids,
                      kp_diag *diag);
