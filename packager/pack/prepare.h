/* Has the cache hold every entry's payload, so that packs can be weighed before they are written,
 * and written by copying. */
#pragma once

#include "packager/catalog/catalog.h"
#include "packager/kea/contents.h"
#include "packager/pack/draft.h"

/* Sets each entry's `payload`, which holds until the end of the request. An image in an atlas gets
 * none, and a page is the bytes of its `output`. */
bool kp_prepare_payloads(kp_pack_contents *contents, const kp_catalog *catalog,
                         kp_compression compression, unsigned level, kp_diag *diag);

kp_prepared kp_prepared_of(const kp_cache *cache, const kp_pack_entry *entry);

/* kp_prepared_of, for drafting. */
kp_payload_source kp_cached_payloads(const kp_cache *cache);
