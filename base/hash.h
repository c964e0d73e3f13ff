/* Hashes of contents (XXH3). They are the same on every machine, so they may be stored. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct kp_digest {
    uint64_t low, high;
} kp_digest;

uint64_t kp_hash(const void *bytes, size_t size);
kp_digest kp_digest_of(const void *bytes, size_t size);

/* kp_digest_of for bytes that come in parts. Finishing frees it. */
typedef struct kp_digester kp_digester;
kp_digester *kp_begin_digest(void);
void kp_continue_digest(kp_digester *digester, const void *bytes, size_t size);
kp_digest kp_finish_digest(kp_digester *digester);

/* Folds one more field into a running digest. Order and field boundaries both count. */
void kp_digest_add(kp_digest *digest, const void *bytes, size_t size);
void kp_digest_add_string(kp_digest *digest, const char *text);

#define KP_DIGEST_VALUE(digest, value) kp_digest_add(digest, &(value), sizeof(value))

/* Adds to the digest of a set, whose order does not count. */
static inline void kp_digest_include(kp_digest *set, kp_digest member)
{
    set->low += member.low;
    set->high += member.high;
}

static inline bool kp_same_digest(kp_digest a, kp_digest b)
{
    return a.low == b.low && a.high == b.high;
}
