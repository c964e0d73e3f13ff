/* Reading an asset whole, or a little at a time through a buffer of one block. */
#include "kea_private.h"

#include <string.h>

#ifdef __GNUC__
#define KEA_NOT_INLINE __attribute__((noinline))
#else
#define KEA_NOT_INLINE
#endif

/* It holds no pointer into the pack's files, so it can be closed after a refresh. */
struct kea_stream {
    unsigned char *next, *end; /* the buffered bytes that are yet to be read */
    unsigned char *buffer;     /* stored after this struct */
    uint64_t start;            /* of the buffer, in the asset */
    const kea_pack *pack;
    kea_asset asset;
    uint32_t block_size;
};

kea_status kea_load(const kea_pack *pack, const kea_asset *asset, void **bytes)
{
    unsigned char *whole;
    kea_status status = kea_read(pack, asset, asset->size, NULL, 0);
    *bytes = NULL;
    if (status != KEA_OK)
        return status;
    whole = asset->size < SIZE_MAX ? (unsigned char *)kea_allocate(pack, (size_t)asset->size + 1)
                                   : NULL;
    if (!whole)
        return KEA_OUT_OF_MEMORY;
    status = kea_read(pack, asset, 0, whole, (size_t)asset->size);
    if (status != KEA_OK) {
        kea_release(pack, whole);
        return status;
    }
    whole[asset->size] = 0;
    *bytes = whole;
    return KEA_OK;
}

void kea_free(const kea_pack *pack, void *bytes)
{
    kea_release(pack, bytes);
}

static void kea_empty_buffer(kea_stream *stream, uint64_t position)
{
    stream->start = position;
    stream->next = stream->end = stream->buffer;
}

kea_status kea_stream_open(const kea_pack *pack, const kea_asset *asset, kea_stream **out)
{
    kea_stream *stream;
    uint32_t block_size;
    kea_status status = kea_read(pack, asset, asset->size, NULL, 0);
    *out = NULL;
    if (status != KEA_OK)
        return status;
    block_size = kea_file(pack, asset->file)->block_size;
    stream = (kea_stream *)kea_allocate(
        pack, sizeof *stream + (asset->size < block_size ? (size_t)asset->size : block_size));
    if (!stream)
        return KEA_OUT_OF_MEMORY;
    stream->buffer = (unsigned char *)(stream + 1);
    stream->pack = pack;
    stream->asset = *asset;
    stream->block_size = block_size;
    kea_empty_buffer(stream, 0);
    *out = stream;
    return KEA_OK;
}

void kea_stream_close(kea_stream *stream)
{
    if (stream)
        kea_release(stream->pack, stream);
}

uint64_t kea_stream_size(const kea_stream *stream)
{
    return stream->asset.size;
}

uint64_t kea_stream_tell(const kea_stream *stream)
{
    return stream->start + (size_t)(stream->next - stream->buffer);
}

void kea_stream_seek(kea_stream *stream, uint64_t position)
{
    if (position >= stream->start &&
        position - stream->start <= (size_t)(stream->end - stream->buffer))
        stream->next = stream->buffer + (size_t)(position - stream->start);
    else
        kea_empty_buffer(stream, position);
}

/* Buffers the block that holds the position, which must be before the end. */
static kea_status kea_fill_buffer(kea_stream *stream)
{
    uint64_t position = kea_stream_tell(stream);
    uint64_t start = position - position % stream->block_size, rest = stream->asset.size - start;
    size_t length = rest < stream->block_size ? (size_t)rest : stream->block_size;
    kea_status status = kea_read(stream->pack, &stream->asset, start, stream->buffer, length);
    if (status != KEA_OK) {
        kea_empty_buffer(stream, position);
        return status;
    }
    stream->start = start;
    stream->next = stream->buffer + (size_t)(position - start);
    stream->end = stream->buffer + length;
    return KEA_OK;
}

/* Reads from one block. `length` is above 0 and does not pass the end. */
static kea_status kea_read_some(kea_stream *stream, unsigned char *out, size_t length, size_t *done)
{
    uint64_t position = kea_stream_tell(stream);
    kea_status status = KEA_OK;
    size_t buffered;
    if (stream->next == stream->end && length >= stream->block_size &&
        position % stream->block_size == 0) {
        status = kea_read(stream->pack, &stream->asset, position, out, stream->block_size);
        length = status == KEA_OK ? stream->block_size : 0;
        kea_empty_buffer(stream, position + length);
    } else {
        if (stream->next == stream->end)
            status = kea_fill_buffer(stream);
        buffered = (size_t)(stream->end - stream->next);
        length = length < buffered ? length : buffered;
        memcpy(out, stream->next, length);
        stream->next += length;
    }
    *done += length;
    return status;
}

/* Kept apart, so that reading one buffered byte saves no registers. */
KEA_NOT_INLINE static kea_status kea_read_across(kea_stream *stream, unsigned char *out,
                                                 size_t length, size_t *done)
{
    uint64_t position = kea_stream_tell(stream);
    uint64_t rest = position < stream->asset.size ? stream->asset.size - position : 0;
    kea_status status = KEA_OK;
    *done = 0;
    if (length > rest)
        length = (size_t)rest;
    while (status == KEA_OK && *done < length)
        status = kea_read_some(stream, out + *done, length - *done, done);
    return status;
}

kea_status kea_stream_read(kea_stream *stream, void *buffer, size_t length, size_t *done)
{
    if (length != 1 || stream->next == stream->end)
        return kea_read_across(stream, (unsigned char *)buffer, length, done);
    *(unsigned char *)buffer = *stream->next++;
    *done = 1;
    return KEA_OK;
}
