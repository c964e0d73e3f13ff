/* The digest of an asset's bytes: that of its blocks' digests, so that blocks can be hashed apart.
 */
#pragma once

#include "base/buffer.h"
#include "base/hash.h"

enum { KP_BLOCK_SIZE = 256 * 1024 };

void kp_append_block_digest(kp_buffer *digests, kp_digest digest);
kp_digest kp_content_digest(const kp_buffer *digests);

/* The same for bytes that are all in memory. */
kp_digest kp_digest_content(const void *bytes, size_t size);
