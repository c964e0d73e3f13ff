/* The action that makes an asset's payload: it reads or builds the bytes, and compresses them. */
#pragma once

#include "packager/action/action.h"
#include "packager/catalog/catalog.h"
#include "packager/pack/payload.h"

/* One thread's. Set the encoder's compression and level, and zero the rest. */
typedef struct kp_encoding_scratch {
    kp_encoder encoder;
    kp_payload_builder builder;
    kp_build_scratch build;
    kp_built built;
} kp_encoding_scratch;

/* `scratch` has one for each of the runner's jobs. The blob is the asset's bytes in a pack, padding
 * included. */
bool kp_encode_asset(kp_call *call, const kp_catalog *catalog, uint32_t asset,
                     kp_encoding_scratch *scratch, kp_diag *diag);
void kp_free_encoding_scratch(kp_encoding_scratch *scratch);

/* Reads that action's result. The type is text or binary, as the bytes look. */
kp_prepared kp_prepared_in(const kp_cache *cache, uint32_t item);
