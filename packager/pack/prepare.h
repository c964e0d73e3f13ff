/* Has the cache hold every entry's payload, so that packs can be weighed before they are written,
 * and written by copying. */
#pragma once

#include "base/progress.h"
#include "packager/cache/ledger.h"
#include "packager/kea/contents.h"
#include "packager/pack/payload.h"
#include "runtime/kea_format.h"

typedef struct kp_pack_options {
    kp_compression compression;
    kp_progress progress;
} kp_pack_options;

/* Sets each entry's `payload`. Saves the ledger, also after a failure. */
bool kp_prepare_payloads(kp_pack_contents *contents, const kp_pack_options *options,
                         kp_ledger *ledger, kp_diag *diag);

kp_prepared kp_prepared_of(const kp_cache *cache, const kp_pack_entry *entry);

/* kp_prepared_of, for drafting. */
kp_payload_source kp_cached_payloads(const kp_cache *cache);
