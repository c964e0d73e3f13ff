/* Reading an asset whole, or a little at a time through a buffer of one block. */
#include "kea_private.h"

#include <string.h>

/* It holds no pointer into the pack's files, so it can be closed after a refresh. */
typedef struct kea_buffered {
    kea_stream head;       /* points at the buffered bytes that are yet to be read */
    unsigned char *buffer; /* stored after this struct */
    uint64_t start;        /* of the buffer, in the asset */
    const kea_pack *pack;
    kea_asset asset;
    uint32_t block_size;
} kea_buffered;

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

static void kea_empty_buffer(kea_buffered *state, uint64_t position)
{
    state->start = position;
    state->head.next = state->head.end = state->buffer;
}

void kea_stream_close(kea_stream *stream)
{
    if (stream)
        kea_release(((kea_buffered *)stream)->pack, stream);
}

uint64_t kea_stream_size(const kea_stream *stream)
{
    return ((const kea_buffered *)stream)->asset.size;
}

uint64_t kea_stream_tell(const kea_stream *stream)
{
    const kea_buffered *state = (const kea_buffered *)stream;
    return state->start + (size_t)(state->head.next - state->buffer);
}

void kea_stream_seek(kea_stream *stream, uint64_t position)
{
    kea_buffered *state = (kea_buffered *)stream;
    if (position >= state->start &&
        position - state->start <= (size_t)(state->head.end - state->buffer))
        state->head.next = state->buffer + (size_t)(position - state->start);
    else
        kea_empty_buffer(state, position);
}

/* Buffers the block that holds the position, which must be before the end. */
static kea_status kea_fill_buffer(kea_buffered *state)
{
    uint64_t position = kea_stream_tell(&state->head);
    uint64_t start = position - position % state->block_size, rest = state->asset.size - start;
    size_t length = rest < state->block_size ? (size_t)rest : state->block_size;
    kea_status status = kea_read(state->pack, &state->asset, start, state->buffer, length);
    if (status != KEA_OK) {
        kea_empty_buffer(state, position);
        return status;
    }
    state->start = start;
    state->head.next = state->buffer + (size_t)(position - start);
    state->head.end = state->buffer + length;
    return KEA_OK;
}

/* Reads from one block. `length` is above 0 and does not pass the end. */
static kea_status kea_read_some(kea_buffered *state, unsigned char *out, size_t length,
                                size_t *done)
{
    uint64_t position = kea_stream_tell(&state->head);
    kea_status status = KEA_OK;
    size_t buffered;
    if (state->head.next == state->head.end && position % state->block_size == 0 &&
        length >= state->block_size) {
        status = kea_read(state->pack, &state->asset, position, out, state->block_size);
        length = status == KEA_OK ? state->block_size : 0;
        kea_empty_buffer(state, position + length);
    } else {
        if (state->head.next == state->head.end)
            status = kea_fill_buffer(state);
        buffered = (size_t)(state->head.end - state->head.next);
        length = length < buffered ? length : buffered;
        memcpy(out, state->head.next, length);
        state->head.next += length;
    }
    *done += length;
    return status;
}

static kea_status kea_read_across(kea_stream *stream, void *buffer, size_t length, size_t *done)
{
    kea_buffered *state = (kea_buffered *)stream;
    uint64_t position = kea_stream_tell(stream);
    uint64_t rest = position < state->asset.size ? state->asset.size - position : 0;
    kea_status status = KEA_OK;
    *done = 0;
    if (length > rest)
        length = (size_t)rest;
    while (status == KEA_OK && *done < length)
        status = kea_read_some(state, (unsigned char *)buffer + *done, length - *done, done);
    return status;
}

/* For callers that do not inline the copy in kea.h. */
kea_status kea_stream_read(kea_stream *stream, void *buffer, size_t length, size_t *done)
{
    if (length != 1 || stream->next == stream->end)
        return stream->read(stream, buffer, length, done);
    *(unsigned char *)buffer = *stream->next++;
    *done = 1;
    return KEA_OK;
}

kea_status kea_stream_open(const kea_pack *pack, const kea_asset *asset, kea_stream **out)
{
    kea_buffered *state;
    uint32_t block_size;
    kea_status status = kea_read(pack, asset, asset->size, NULL, 0);
    *out = NULL;
    if (status != KEA_OK)
        return status;
    block_size = kea_file(pack, asset->file)->block_size;
    state = (kea_buffered *)kea_allocate(
        pack, sizeof *state + (asset->size < block_size ? (size_t)asset->size : block_size));
    if (!state)
        return KEA_OUT_OF_MEMORY;
    state->buffer = (unsigned char *)(state + 1);
    state->head.read = kea_read_across;
    state->pack = pack;
    state->asset = *asset;
    state->block_size = block_size;
    kea_empty_buffer(state, 0);
    *out = &state->head;
    return KEA_OK;
}
