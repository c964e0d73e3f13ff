/* All that a scan learns from beyond its own file goes through here, and is logged with the answer.
 * A cached scan still holds if its questions get the same answers today. */
#pragma once

#include "packager/project/scripts.h"
#include "packager/scan/scan.h"

/* Set the first four, and zero the rest. */
typedef struct kp_inquiry {
    kp_project *project;
    const kp_catalog *catalog;
    uint32_t index; /* the asset being scanned */
    kp_scan *scan;
    bool runs_scripts; /* a scanner of the project's own is among those that run */
    kp_buffer log;     /* stays empty without a ledger */
    kp_buffer bytes, other_bytes;
    kp_strings leaves;
} kp_inquiry;

void kp_free_inquiry(kp_inquiry *inquiry);

/* The asset being scanned, which is read once. `files` is for `out` to point at. */
bool kp_read_scanned(kp_inquiry *inquiry, kp_script_files *files, kp_script_input *out,
                     kp_diag *diag);

/* The rest need a ledger. */

/* A digest of all that a scanner is told about the asset being scanned. */
bool kp_digest_scanned(kp_inquiry *inquiry, kp_digest *digest, kp_diag *diag);

/* What the builder of a map asks. */
void kp_ask_for_path(kp_inquiry *inquiry, const char *name);
bool kp_ask_for_contents(kp_inquiry *inquiry, const char *name, kp_diag *diag);
void kp_ask_for_cut(kp_inquiry *inquiry, uint64_t guid);

/* Asks the questions of an earlier log, with the same effects on the scan. Returns NULL if all get
 * the same answers. Else it undoes those effects, and returns what the first that differs is about.
 */
const char *kp_ask_again(kp_inquiry *inquiry, const char *log, size_t size);
