#include "base/hash.h"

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
