#include "packager/kea/content_digest.h"

#include "packager/formats/bytes.h"

void kp_append_block_digest(kp_buffer *digests, kp_digest digest)
{
    kp_store_digest(kp_append_zeros(digests, KEA_DIGEST_SIZE), digest);
}

kp_digest kp_content_digest(const kp_buffer *digests)
{
    return kp_digest_of(kp_buffer_text(digests), digests->size);
}

kp_digest kp_digest_content(const void *bytes, size_t size)
{
    kp_buffer digests = {0};
    for (size_t at = 0; at < size; at += KP_BLOCK_SIZE)
        kp_append_block_digest(&digests,
                               kp_digest_of((const char *)bytes + at, kp_block_size_at(at, size)));
    kp_digest content = kp_content_digest(&digests);
    kp_buffer_free(&digests);
    return content;
}
