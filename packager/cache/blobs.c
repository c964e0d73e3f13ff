/* Reads blobs back, neighbours in one go, and tests each against its checksum. */
#include "packager/cache/segments.h"
#include "runtime/kea_format.h"

#include <libdeflate.h>

enum { CHUNK = 1 << 19 };

typedef struct stream {
    kp_cache *cache;
    kp_blob_taker *take;
    void *context;
    kp_diag *diag;
    bool is_spoilt; /* from then on blobs are only tested */
    kp_diag ignored;
    kp_input input;
    uint32_t segment; /* that `input` is open on */
    unsigned char *chunk;
    size_t filled;
} stream;

static uint64_t size_of(const kp_cache_item *item)
{
    return kea_load64(item->head + KP_HEAD_BLOB_SIZE);
}

static const kp_cache_item *item_at(const stream *s, const uint32_t *number)
{
    return &s->cache->items.items[*number];
}

static bool hand_over(stream *s)
{
    size_t size = s->filled;
    s->filled = 0;
    return s->is_spoilt || !size || s->take(s->context, s->chunk, size, s->diag);
}

static bool read_at(stream *s, uint32_t segment, uint64_t offset, size_t size)
{
    if (s->segment != segment) {
        kp_input_close(&s->input);
        kp_input_open(&s->input, s->cache->segments.items[segment].path, &s->ignored);
        s->segment = segment;
    }
    return s->input.descriptor >= 0 &&
           kp_input_read_at(&s->input, offset, s->chunk + s->filled, size, &s->ignored);
}

static void condemn(stream *s, uint32_t number)
{
    kp_segment *segment = &s->cache->segments.items[number];
    if (!segment->is_gone)
        kp_remove_segment(segment);
    s->is_spoilt = true;
}

static bool stream_large(stream *s, const kp_cache_item *item)
{
    uint32_t check = 0;
    bool is_good = true;
    for (uint64_t done = 0, size = size_of(item); is_good && done < size;) {
        size_t part = size - done < CHUNK - s->filled ? (size_t)(size - done) : CHUNK - s->filled;
        is_good = read_at(s, item->segment, item->offset + done, part);
        check = libdeflate_crc32(check, s->chunk + s->filled, part);
        done += part;
        s->filled += part;
        if (s->filled == CHUNK && !hand_over(s))
            return false;
    }
    if (!is_good || check != kea_load32(item->head + KP_HEAD_BLOB_CHECK))
        condemn(s, item->segment);
    return true;
}

/* Takes as many from `first` on as lie side by side and fit the chunk. Returns the next. */
static const uint32_t *stream_run(stream *s, const uint32_t *first, const uint32_t *end)
{
    const kp_cache_item *start = item_at(s, first);
    const uint32_t *last = first;
    size_t size = 0;
    for (; last < end && item_at(s, last)->segment == start->segment &&
           item_at(s, last)->offset == start->offset + size &&
           size_of(item_at(s, last)) <= CHUNK - s->filled - size;
         last++)
        size += (size_t)size_of(item_at(s, last));
    bool is_good = read_at(s, start->segment, start->offset, size);
    for (; first < last; first++) {
        const kp_cache_item *item = item_at(s, first);
        is_good = is_good && libdeflate_crc32(0, s->chunk + s->filled, (size_t)size_of(item)) ==
                                 kea_load32(item->head + KP_HEAD_BLOB_CHECK);
        s->filled += (size_t)size_of(item);
    }
    if (!is_good)
        condemn(s, start->segment);
    return last;
}

bool kp_stream_blobs(kp_cache *cache, const kp_indices *items, kp_blob_taker *take, void *context,
                     kp_diag *diag)
{
    if (!items->count)
        return true;
    stream s = {cache, take, context, diag, .input.descriptor = -1, .segment = KP_NONE};
    s.chunk = kp_alloc(CHUNK, 1);
    bool ok = true;
    for (const uint32_t *next = items->items, *end = next + items->count; ok && next < end;) {
        const kp_cache_item *item = item_at(&s, next);
        if (cache->segments.items[item->segment].is_gone) {
            condemn(&s, item->segment);
            next++;
        } else if (size_of(item) > CHUNK - s.filled) {
            ok = stream_large(&s, item);
            next++;
        } else {
            next = stream_run(&s, next, end);
        }
    }
    ok = ok && hand_over(&s) && !s.is_spoilt;
    kp_input_close(&s.input);
    kp_diag_free(&s.ignored);
    free(s.chunk);
    return ok;
}
