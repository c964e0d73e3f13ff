/* Decompression, by whichever libraries the runtime was compiled with. */
#include "kea_inflate.h"

#include <string.h>

#if !defined(KEA_NO_ZLIB) && !defined(KEA_OWN_INFLATE)
#include <zlib.h>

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

#endif

#if defined(KEA_WITH_LIBDEFLATE) && !defined(KEA_NO_LIBDEFLATE) && !defined(KEA_NO_ZLIB)
#define KEA_USES_LIBDEFLATE
#endif

#if defined(KEA_USES_LIBDEFLATE) || defined(KEA_WITH_ZSTD)
/* Setting up a decoder costs more than decoding a small asset, so a file keeps one between reads.
 * Whichever thread takes it leaves nothing in its place. */
static void *kea_swap_decoder(void **spare, void *decoder)
{
#ifdef __GNUC__
    return __atomic_exchange_n(spare, decoder, __ATOMIC_ACQ_REL);
#else
    (void)spare;
    return decoder;
#endif
}
#endif

#ifdef KEA_USES_LIBDEFLATE
#include <libdeflate.h>

static void kea_free_inflater(void *decoder)
{
    libdeflate_free_decompressor((struct libdeflate_decompressor *)decoder);
}

static kea_status kea_libdeflate(const kea_pack *pack, const unsigned char *stored,
                                 size_t stored_size, unsigned char *out, size_t size)
{
    void **spare = &pack->spares->libdeflate;
    struct libdeflate_decompressor *decoder =
        (struct libdeflate_decompressor *)kea_swap_decoder(spare, NULL);
    enum libdeflate_result result;
    size_t used = 0;
    if (!decoder)
        decoder = libdeflate_alloc_decompressor();
    if (!decoder)
        return KEA_OUT_OF_MEMORY;
    /* It tests the Adler-32, and with no place for a count it demands exactly `size` bytes. */
    result = libdeflate_zlib_decompress_ex(decoder, stored, stored_size, out, size, &used, NULL);
    kea_free_inflater(kea_swap_decoder(spare, decoder));
    return result == LIBDEFLATE_SUCCESS && used == stored_size ? KEA_OK : KEA_DAMAGED;
}
#endif

#ifdef KEA_WITH_ZSTD
#ifndef ZSTD_STATIC_LINKING_ONLY
#define ZSTD_STATIC_LINKING_ONLY /* declares the calls that work in the caller's memory */
#endif
#include <zstd.h>

static kea_status kea_unzstd(const kea_pack *pack, const unsigned char *stored, size_t stored_size,
                             unsigned char *out, size_t size)
{
    void *decoder = kea_swap_decoder(&pack->spares->zstd, NULL);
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
    kea_release(pack, kea_swap_decoder(&pack->spares->zstd, decoder));
    return made == size ? KEA_OK : KEA_DAMAGED;
}
#endif

void kea_release_decoders(kea_pack *file)
{
    kea_release(file, file->decoders.zstd);
#ifdef KEA_USES_LIBDEFLATE
    kea_free_inflater(file->decoders.libdeflate);
#endif
}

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
#ifdef KEA_USES_LIBDEFLATE
    /* libdeflate cannot be given an allocator that has a context. */
    if (codec == KEA_CODEC_ZLIB && kea_uses_malloc(pack))
        return kea_libdeflate(pack, stored, stored_size, out, size);
#endif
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
