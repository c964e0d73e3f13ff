/* Little-endian numbers, going out. The loads are in runtime/kea_format.h. */
#pragma once

#include "base/buffer.h"
#include "base/hash.h"
#include "runtime/kea_format.h"

#include <string.h>

static inline void kp_store_bytes(unsigned char *at, uint64_t value, size_t size)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < size; i++)
        at[i] = (unsigned char)(value >> 8 * i);
}

static inline void kp_store16(unsigned char *at, uint64_t value)
{
    kp_store_bytes(at, value, 2);
}

static inline void kp_store32(unsigned char *at, uint64_t value)
{
    kp_store_bytes(at, value, 4);
}

static inline void kp_store64(unsigned char *at, uint64_t value)
{
    kp_store_bytes(at, value, 8);
}

static inline void kp_store_digest(unsigned char *at, kp_digest digest)
{
    kp_store64(at, digest.low);
    kp_store64(at + 8, digest.high);
}

static inline kp_digest kp_load_digest(const unsigned char *at)
{
    return (kp_digest){kea_load64(at), kea_load64(at + 8)};
}

/* Appends `size` zeros and returns where they start. */
static inline unsigned char *kp_append_zeros(kp_buffer *buffer, size_t size)
{
    return memset(kp_extend(buffer, size), 0, size);
}

static inline void kp_append32(kp_buffer *buffer, uint64_t value)
{
    kp_store32(kp_append_zeros(buffer, 4), value);
}

static inline void kp_append64(kp_buffer *buffer, uint64_t value)
{
    kp_store64(kp_append_zeros(buffer, 8), value);
}

/* Appends `text` with its NUL and returns its offset. */
static inline size_t kp_append_terminated(kp_buffer *buffer, const char *text)
{
    size_t offset = buffer->size;
    kp_append(buffer, text, strlen(text) + 1);
    return offset;
}
