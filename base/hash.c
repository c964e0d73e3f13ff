#include "base/hash.h"

#include "base/memory.h"

#include <string.h>
#include <xxhash.h>

uint64_t kp_hash(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

kp_digest kp_digest_of(const void *bytes, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return (kp_digest){hash.low64, hash.high64};
}

kp_digester *kp_begin_digest(void)
{
    XXH3_state_t *state = XXH3_createState();
    if (!state)
        kp_run_out_of_memory();
    XXH3_128bits_reset(state);
    return (kp_digester *)state;
}

void kp_continue_digest(kp_digester *digester, const void *bytes, size_t size)
{
    XXH3_128bits_update((XXH3_state_t *)digester, bytes, size);
}

kp_digest kp_finish_digest(kp_digester *digester)
{
    XXH128_hash_t hash = XXH3_128bits_digest((XXH3_state_t *)digester);
    XXH3_freeState((XXH3_state_t *)digester);
    return (kp_digest){hash.low64, hash.high64};
}

void kp_digest_add(kp_digest *digest, const void *bytes, size_t size)
{
    XXH128_canonical_t pair[2];
    XXH128_canonicalFromHash(&pair[0], (XXH128_hash_t){digest->low, digest->high});
    XXH128_canonicalFromHash(&pair[1], XXH3_128bits(bytes, size));
    *digest = kp_digest_of(pair, sizeof pair);
}

void kp_digest_add_string(kp_digest *digest, const char *text)
{
    kp_digest_add(digest, text, strlen(text));
}
