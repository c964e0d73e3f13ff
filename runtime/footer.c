/* The footer that a file may carry itself. */
#include "kea_private.h"

#include <string.h>

size_t kea_footer_size(size_t need_count, size_t weak_count)
{
    if (!kea_within(need_count, weak_count, KEA_MOST_FOOTER_GUIDS))
        return 0;
    return (need_count + weak_count) * 8 + KEA_TRAILER_SIZE;
}

static void kea_store(unsigned char *at, uint64_t value, size_t size)
{
    size_t i;
    for (i = 0; i < size; i++)
        at[i] = (unsigned char)(value >> 8 * i);
}

kea_status kea_write_footer(const uint64_t *needs, size_t need_count, const uint64_t *weak,
                            size_t weak_count, void *out, size_t capacity)
{
    size_t size = kea_footer_size(need_count, weak_count), i;
    unsigned char *start = (unsigned char *)out, *at = start;
    if (!size || capacity < size)
        return KEA_BAD_ARGUMENT;
    for (i = 0; i < need_count; i++, at += 8)
        kea_store(at, needs[i], 8);
    for (i = 0; i < weak_count; i++, at += 8)
        kea_store(at, weak[i], 8);
    kea_store(at + KEA_TRAILER_NEED_COUNT, need_count, 4);
    kea_store(at + KEA_TRAILER_WEAK_COUNT, weak_count, 4);
    kea_store(at + KEA_TRAILER_VERSION, KEA_FOOTER_VERSION, 4);
    kea_store(at + KEA_TRAILER_CHECK, kea_crc32(start, size - KEA_TRAILER_SIZE + KEA_TRAILER_CHECK),
              4);
    for (i = 0; i < KEA_MAGIC_SIZE; i++)
        at[KEA_TRAILER_MARK + i] = (unsigned char)KEA_TRAILER_MAGIC[i];
    return KEA_OK;
}

kea_status kea_read_footer(const void *bytes, size_t size, kea_footer *out)
{
    const unsigned char *start = (const unsigned char *)bytes, *trailer;
    size_t need_count, weak_count, length;
    memset(out, 0, sizeof *out);
    if (size < KEA_MAGIC_SIZE ||
        memcmp(start + size - KEA_MAGIC_SIZE, KEA_TRAILER_MAGIC, KEA_MAGIC_SIZE) != 0)
        return KEA_NOT_FOUND;
    if (size < KEA_TRAILER_SIZE)
        return KEA_DAMAGED;
    trailer = start + size - KEA_TRAILER_SIZE;
    need_count = kea_load32(trailer + KEA_TRAILER_NEED_COUNT);
    weak_count = kea_load32(trailer + KEA_TRAILER_WEAK_COUNT);
    length = kea_footer_size(need_count, weak_count);
    if (!length || length > size ||
        kea_load32(trailer + KEA_TRAILER_CHECK) !=
            kea_crc32(start + size - length, length - KEA_TRAILER_SIZE + KEA_TRAILER_CHECK))
        return KEA_DAMAGED;
    if (kea_load32(trailer + KEA_TRAILER_VERSION) != KEA_FOOTER_VERSION)
        return KEA_TOO_NEW;
    out->content_size = size - length;
    out->need_count = need_count;
    out->weak_count = weak_count;
    out->guids = start + out->content_size;
    return KEA_OK;
}

uint64_t kea_footer_need(const kea_footer *footer, size_t index)
{
    const unsigned char *guids = (const unsigned char *)footer->guids;
    return index < footer->need_count ? kea_load64(guids + index * 8) : 0;
}

uint64_t kea_footer_weak(const kea_footer *footer, size_t index)
{
    const unsigned char *guids = (const unsigned char *)footer->guids;
    return index < footer->weak_count ? kea_load64(guids + (footer->need_count + index) * 8) : 0;
}

kea_status kea_footer_missing(const kea_pack *pack, const kea_footer *footer, uint64_t *out,
                              size_t capacity, size_t *count)
{
    size_t i, missing = 0;
    *count = 0;
    for (i = 0; i < footer->need_count; i++) {
        kea_asset asset;
        kea_status status = kea_search(pack, kea_footer_need(footer, i), &asset);
        if (status != KEA_OK && status != KEA_NOT_FOUND)
            return status;
        if (status == KEA_NOT_FOUND && missing++ < capacity)
            out[missing - 1] = kea_footer_need(footer, i);
    }
    *count = missing;
    return KEA_OK;
}
