/* Reads, cooks and compresses entries on all cores, and hands over the results in order. */
#pragma once

#include "packager/pack/prepare.h"

typedef struct kp_encoding {
    const kp_catalog *catalog;
    const kp_pack_options *options;
    unsigned jobs;
    KP_ARRAY(kp_pack_entry *) entries;
    /* For each entry in turn, on the caller's thread: all its bytes, then what they are. */
    void *context;
    kp_blob_taker *take_bytes;
    bool (*take_payload)(void *context, kp_pack_entry *entry, const kp_prepared *made,
                         kp_diag *diag);
} kp_encoding;

bool kp_encode_sources(const kp_encoding *job, kp_diag *diag);
