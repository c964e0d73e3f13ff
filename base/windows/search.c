#include "base/search.h"

#include <stdint.h>
#include <string.h>

/* Rabin and Karp's search, whose time does not grow with the length of what is wanted. */
static const void *find_by_hash(const unsigned char *at, const unsigned char *last,
                                const unsigned char *wanted, size_t length)
{
    const uint64_t base = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t goal = 0, hash = 0, weight = 1;
    for (size_t i = 0; i < length; i++) {
        goal = goal * base + wanted[i];
        hash = hash * base + at[i];
        weight *= base;
    }
    for (;; at++) {
        if (hash == goal && memcmp(at, wanted, length) == 0)
            return at;
        if (at == last)
            return NULL;
        hash = hash * base + at[length] - weight * at[0];
    }
}

const void *kp_find_bytes(const void *bytes, size_t size, const void *wanted, size_t length)
{
    enum { LONGEST_PLAIN_SEARCH = 32 };
    if (!length || length > size)
        return length ? NULL : bytes;
    const unsigned char *at = bytes, *last = at + (size - length);
    if (length > LONGEST_PLAIN_SEARCH)
        return find_by_hash(at, last, wanted, length);
    for (; at <= last && (at = memchr(at, *(const char *)wanted, (size_t)(last - at) + 1)); at++)
        if (memcmp(at, wanted, length) == 0)
            return at;
    return NULL;
}

const void *kp_find_last_byte(const void *bytes, size_t size, char wanted)
{
    while (size--)
        if (((const char *)bytes)[size] == wanted)
            return (const char *)bytes + size;
    return NULL;
}
