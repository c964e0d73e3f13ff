/* The digest of an asset's bytes: that of its blocks' digests, so that blocks can be hashed apart.
 */
#pragma once

#include "base/buffer.h"
#include "base/hash.h"

enum { KP_BLOCK_SIZE = 256 * 1024 };

/* The size of the block that starts at `offset` in an asset of `size` bytes. */
static inline size_t kp_block_size_at(uint64_t offset, uint64_t size)
{
    return size - offset < KP_BLOCK_SIZE ? (size_t)(size - offset) : KP_BLOCK_SIZE;
}

void kp_append_block_digest(kp_buffer *digests, kp_digest digest);
kp_digest kp_content_digest(const kp_buffer *digests);

/* The same for bytes that are all in memory. */
kp_digest kp_digest_content(const void *bytes, size_t size);
