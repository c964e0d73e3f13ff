/* Finding ID records in an executable's bytes. */
#pragma once

#include "mapparse/executable.h"
#include "mapparse/live_ids.h"

/* By kind, then GUID. */
int kp_compare_ids(const void *a, const void *b);

/* `ids` is sorted. */
bool kp_ids_have(const kp_ids *ids, kp_id id);

/* Whether KP_RECORD_SIZE bytes are a record, in either byte order. */
bool kp_decode_record(const unsigned char *bytes, kp_id *id);

/* kp_scan_records for a file that is already open, and for one of its slices. */
bool kp_scan_executable(const kp_executable *executable, kp_ids *ids, kp_diag *diag);
bool kp_scan_slice(const kp_executable *executable, const kp_slice *slice, kp_ids *ids,
                   kp_diag *diag);
