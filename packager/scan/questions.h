/* All that a scanner learns beyond its own file is a question, which is noted with its answer. */
#pragma once

#include "packager/action/action.h"
#include "packager/project/scripts.h"
#include "packager/scan/headers.h"
#include "packager/scan/scan.h"

/* One run of an asset's scanners. Set the first four, and zero the rest. */
typedef struct kp_asking {
    const kp_catalog *catalog;
    uint32_t asset;
    kp_call *call;
    kp_headers *headers;
    kp_pool asked;
    kp_buffer other_bytes;
    kp_strings leaves;
    kp_arena found; /* holds the last name that was found */
} kp_asking;

kp_script_files kp_files_for(kp_asking *asking);
void kp_free_asking(kp_asking *asking);

kp_script_input kp_script_input_of(const kp_asset *asset, const kp_buffer *bytes);

/* Adds all that a scanner is told about an asset, except its bytes. */
void kp_digest_script_input(kp_digest *digest, const kp_catalog *catalog, const kp_asset *asset);

/* Fails if the file is too large to be given to a scanner. */
bool kp_check_scanned_size(const kp_source *file, kp_diag *diag);

/* Today's answer to a question of the asset's scanners. Thread-safe. */
kp_digest kp_answer_scanner(const kp_catalog *catalog, kp_headers *headers, uint32_t asset,
                            kp_question question);

/* Adds to the scan's lists of assets what the result's questions were about. */
void kp_list_asked(const kp_catalog *catalog, kp_result result, bool has_own_scanner,
                   kp_scan *scan);
