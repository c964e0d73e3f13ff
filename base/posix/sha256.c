#include "base/sha256.h"

#include <nettle/hmac.h>
#include <nettle/sha2.h>

struct kp_sha256_state {
    struct sha256_ctx context;
};

kp_sha256_state *kp_start_sha256(void)
{
    kp_sha256_state *state = kp_alloc(1, sizeof *state);
    sha256_init(&state->context);
    return state;
}

void kp_add_to_sha256(kp_sha256_state *state, const void *bytes, size_t size)
{
    if (size > 0)
        sha256_update(&state->context, size, bytes);
}

kp_sha256 kp_finish_sha256(kp_sha256_state *state)
{
    kp_sha256 digest;
    sha256_digest(&state->context, sizeof digest.bytes, digest.bytes);
    free(state);
    return digest;
}

kp_sha256 kp_hmac_sha256(const void *key, size_t key_size, const void *bytes, size_t size)
{
    struct hmac_sha256_ctx context;
    kp_sha256 digest;
    hmac_sha256_set_key(&context, key_size, key);
    hmac_sha256_update(&context, size, bytes);
    hmac_sha256_digest(&context, sizeof digest.bytes, digest.bytes);
    return digest;
}
