/* A pack in memory, complete but for its data. */
#pragma once

#include "packager/pack/index.h"

typedef struct kp_draft {
    unsigned char header[KEA_HEADER_SIZE];
    kp_index index;
    kp_indices payloads; /* each distinct kp_pack_entry.payload, in the order of the data */
    uint64_t data_offset, size;
} kp_draft;

/* Entries with the same bytes share one payload. The draft is to be freed whatever happens. */
bool kp_draft_pack(kp_draft *draft, const kp_pack_contents *contents, kp_payload_source source,
                   kp_diag *diag);
kp_digest kp_draft_fingerprint(const kp_draft *draft);
void kp_free_draft(kp_draft *draft);

/* The size that kp_draft_pack would give, for less work. */
bool kp_measure_pack(const kp_pack_contents *contents, kp_payload_source source, uint64_t *size,
                     kp_diag *diag);
