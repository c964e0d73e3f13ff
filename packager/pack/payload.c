#include "packager/pack/payload.h"

#include "packager/formats/bytes.h"

#include <libdeflate.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { ZLIB_LEVEL = 6, ZSTD_LEVEL = 3, QUICK_ZLIB_LEVEL = 1, QUICK_ZSTD_LEVEL = -1 };

/* Whether all byte values are about equally common, as in what is compressed already. Such a block
 * may still repeat itself here and there, but the quickest search finds that as well as a slow. */
static bool looks_like_noise(const unsigned char *bytes, size_t size)
{
    enum { FEWEST_SAMPLES = 256, MOST_PERCENT = 125 };
    /* A prime stride meets every field of a format with records or channels. */
    size_t stride = size < 4096 ? 1 : size < 65536 ? 7 : 31;
    uint32_t counts[256] = {0};
    uint64_t samples = 0, equal_pairs = 0;
    for (size_t at = 0; at < size; at += stride, samples++)
        equal_pairs += counts[bytes[at]]++;
    return samples >= FEWEST_SAMPLES &&
           equal_pairs * 256 * 100 < samples * (samples - 1) / 2 * MOST_PERCENT;
}

static int usual_level(const kp_encoder *encoder)
{
    return encoder->compression == KP_ZSTD ? ZSTD_LEVEL : ZLIB_LEVEL;
}

static int level_of(const kp_encoder *encoder)
{
    return encoder->level ? (int)encoder->level : usual_level(encoder);
}

/* A SKU that raises its level wants the smallest pack, so nothing is traded for speed. */
static bool wants_speed(const kp_encoder *encoder)
{
    return level_of(encoder) <= usual_level(encoder);
}

static bool takes_quick_level(const kp_encoder *encoder, const void *bytes, size_t size)
{
    return wants_speed(encoder) && looks_like_noise(bytes, size);
}

/* Decoding a large block that has barely shrunk takes longer than reading the bytes it saves. */
static bool is_worth_decoding(const kp_encoder *encoder, size_t size, size_t stored)
{
    enum { LARGE_BLOCK = 32 * 1024, LEAST_SHARE_SAVED = 32 };
    return !wants_speed(encoder) || size < LARGE_BLOCK || size - stored >= size / LEAST_SHARE_SAVED;
}

/* Both have `size` bytes of room, and set `*stored` only if the result fits. */
static bool compress_zlib(kp_encoder *encoder, const void *bytes, size_t size, void *out,
                          size_t *stored)
{
    bool is_quick = takes_quick_level(encoder, bytes, size);
    struct libdeflate_compressor **compressor = is_quick ? &encoder->quick_zlib : &encoder->zlib;
    if (!*compressor)
        *compressor = libdeflate_alloc_compressor(is_quick ? QUICK_ZLIB_LEVEL : level_of(encoder));
    if (!*compressor)
        return false;
    size_t result = libdeflate_zlib_compress(*compressor, bytes, size, out, size);
    if (result)
        *stored = result;
    return true;
}

static bool compress_zstd(kp_encoder *encoder, const void *bytes, size_t size, void *out,
                          size_t *stored)
{
    if (!encoder->zstd)
        encoder->zstd = ZSTD_createCCtx();
    if (!encoder->zstd)
        return false;
    int level = takes_quick_level(encoder, bytes, size) ? QUICK_ZSTD_LEVEL : level_of(encoder);
    size_t result = ZSTD_compressCCtx(encoder->zstd, out, size, bytes, size, level);
    if (ZSTD_isError(result))
        return ZSTD_getErrorCode(result) == ZSTD_error_dstSize_tooSmall;
    *stored = result;
    return true;
}

bool kp_encode_block(kp_encoder *encoder, const void *bytes, size_t size, kp_buffer *out,
                     kp_block *block)
{
    size_t start = out->size, stored = size;
    char *room = kp_extend(out, size);
    bool zstd = encoder->compression == KP_ZSTD;
    if (encoder->compression != KP_UNCOMPRESSED &&
        !(zstd ? compress_zstd : compress_zlib)(encoder, bytes, size, room, &stored))
        return false;
    if (!is_worth_decoding(encoder, size, stored))
        stored = size;
    *block = (kp_block){.size = (uint32_t)size, .stored = (uint32_t)stored};
    if (stored == size)
        memcpy(room, bytes, size);
    else
        block->codec = zstd ? KEA_CODEC_ZSTD : KEA_CODEC_ZLIB;
    block->check = libdeflate_crc32(0, room, stored);
    kp_truncate(out, start + stored);
    return true;
}

void kp_encoder_free(kp_encoder *encoder)
{
    libdeflate_free_compressor(encoder->zlib);
    libdeflate_free_compressor(encoder->quick_zlib);
    ZSTD_freeCCtx(encoder->zstd);
}

void kp_add_block(kp_payload_builder *builder, const kp_block *block)
{
    kp_payload *payload = &builder->payload;
    payload->size += block->size;
    payload->stored += block->stored;
    if (block->codec != KEA_CODEC_NONE)
        payload->codec = block->codec;
    unsigned char *row = kp_append_zeros(&builder->table, KEA_BLOCK_ROW_SIZE);
    kp_store64(row + KEA_BLOCK_END, payload->stored);
    kp_store32(row + KEA_BLOCK_CHECK, block->check);
}

kp_payload kp_finish_payload(kp_payload_builder *builder, kp_digest digest, kp_buffer *out)
{
    kp_payload payload = builder->payload;
    payload.digest = digest;
    kp_append(out, kp_buffer_text(&builder->table), builder->table.size);
    builder->payload = (kp_payload){0};
    kp_truncate(&builder->table, 0);
    return payload;
}

void kp_payload_builder_free(kp_payload_builder *builder)
{
    kp_buffer_free(&builder->table);
}
