/* Checksums and decompression: all that the runtime asks of other libraries. */
#include "kea_inflate.h"

#include <string.h>

#if !defined(KEA_NO_ZLIB) && !defined(KEA_OWN_INFLATE)
#include <zlib.h>

uint32_t kea_crc32(const unsigned char *bytes, size_t size)
{
    return (uint32_t)crc32(0, bytes, (uInt)size);
}

static voidpf kea_zlib_allocate(voidpf opaque, uInt count, uInt size)
{
    const kea_options *options = (const kea_options *)opaque;
    return options->allocate(options->context, (size_t)count * size);
}

static void kea_zlib_release(voidpf opaque, voidpf memory)
{
    const kea_options *options = (const kea_options *)opaque;
    options->release(options->context, memory);
}

static kea_status kea_inflate(const kea_pack *pack, const unsigned char *stored, size_t stored_size,
                              unsigned char *out, size_t size)
{
    kea_options options = pack->options;
    z_stream stream;
    int result;
    memset(&stream, 0, sizeof stream);
    stream.zalloc = kea_zlib_allocate;
    stream.zfree = kea_zlib_release;
    stream.opaque = &options;
    memcpy(&stream.next_in, &stored, sizeof stored); /* zlib only reads it, but omits the const */
    stream.avail_in = (uInt)stored_size;
    stream.next_out = out;
    stream.avail_out = (uInt)size;
    if (inflateInit(&stream) != Z_OK)
        return KEA_OUT_OF_MEMORY;
    result = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (result == Z_MEM_ERROR)
        return KEA_OUT_OF_MEMORY;
    return result == Z_STREAM_END && !stream.avail_in && !stream.avail_out ? KEA_OK : KEA_DAMAGED;
}

#else

/* Four bits at a time, which needs no table to be built at run time. */
uint32_t kea_crc32(const unsigned char *bytes, size_t size)
{
    static const uint32_t table[16] = {0x00000000, 0x1db71064, 0x3b6e20c8, 0x26d930ac,
                                       0x76dc4190, 0x6b6b51f4, 0x4db26158, 0x5005713c,
                                       0xedb88320, 0xf00f9344, 0xd6d6a3e8, 0xcb61b38c,
                                       0x9b64c2b0, 0x86d3d2d4, 0xa00ae278, 0xbdbdf21c};
    uint32_t crc = UINT32_MAX;
    while (size--) {
        crc ^= *bytes++;
        crc = crc >> 4 ^ table[crc & 15];
        crc = crc >> 4 ^ table[crc & 15];
    }
    return ~crc;
}

#endif

#ifdef KEA_WITH_ZSTD
#ifndef ZSTD_STATIC_LINKING_ONLY
#define ZSTD_STATIC_LINKING_ONLY /* declares the calls that work in the caller's memory */
#endif
#include <zstd.h>

/* Setting up a decoder costs more than decoding a small asset, so a file keeps one between reads.
 * Whichever thread takes it leaves nothing in its place. */
static void *kea_swap_decoder(const kea_pack *pack, void *decoder)
{
#ifdef __GNUC__
    return __atomic_exchange_n(pack->spare_decoder, decoder, __ATOMIC_ACQ_REL);
#else
    (void)pack;
    return decoder;
#endif
}

static kea_status kea_unzstd(const kea_pack *pack, const unsigned char *stored, size_t stored_size,
                             unsigned char *out, size_t size)
{
    void *decoder = kea_swap_decoder(pack, NULL);
    size_t made, room = ZSTD_estimateDCtxSize();
    if (!decoder) {
        decoder = kea_allocate(pack, room);
        /* zstd makes its context at the start of the memory, or refuses memory that is askew. */
        if (!decoder || (void *)ZSTD_initStaticDCtx(decoder, room) != decoder) {
            kea_release(pack, decoder);
            return KEA_OUT_OF_MEMORY;
        }
    }
    made = ZSTD_decompressDCtx((ZSTD_DCtx *)decoder, out, size, stored, stored_size);
    kea_release(pack, kea_swap_decoder(pack, decoder));
    return made == size ? KEA_OK : KEA_DAMAGED;
}
#endif

kea_status kea_supports(uint32_t features)
{
    if (features & ~(uint32_t)KEA_KNOWN_FEATURES)
        return KEA_TOO_NEW;
#ifdef KEA_NO_ZLIB
    if (features & KEA_FEATURE_ZLIB)
        return KEA_NEEDS_ZLIB;
#endif
#ifndef KEA_WITH_ZSTD
    if (features & KEA_FEATURE_ZSTD)
        return KEA_NEEDS_ZSTD;
#endif
    return KEA_OK;
}

kea_status kea_decode(const kea_pack *pack, unsigned codec, const unsigned char *stored,
                      size_t stored_size, unsigned char *out, size_t size)
{
#if !defined(KEA_NO_ZLIB) && defined(KEA_OWN_INFLATE)
    if (codec == KEA_CODEC_ZLIB)
        return kea_own_inflate(stored, stored_size, out, size);
#elif !defined(KEA_NO_ZLIB)
    if (codec == KEA_CODEC_ZLIB)
        return kea_inflate(pack, stored, stored_size, out, size);
#endif
#ifdef KEA_WITH_ZSTD
    if (codec == KEA_CODEC_ZSTD)
        return kea_unzstd(pack, stored, stored_size, out, size);
#endif
    /* The header did not announce this codec, or the pack would not have opened. */
    (void)pack, (void)codec, (void)stored, (void)stored_size, (void)out, (void)size;
    return KEA_DAMAGED;
}
