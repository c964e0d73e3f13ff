/* A pack in memory, complete but for its data, which is still in the cache. */
#pragma once

#include "packager/pack/index.h"

typedef struct kp_draft {
    unsigned char header[KEA_HEADER_SIZE];
    kp_index index;
    kp_indices payloads; /* items of the cache, in the order of the data; each distinct one once */
    uint64_t data_offset, size;
} kp_draft;

/* The entries' payloads must be prepared. The draft is to be freed whatever happens. */
bool kp_draft_pack(kp_draft *draft, const kp_pack_contents *contents, const kp_cache *cache,
                   kp_diag *diag);
kp_digest kp_draft_fingerprint(const kp_draft *draft);
void kp_free_draft(kp_draft *draft);
