/* Reads blobs back a chunk at a time, neighbours in one go, and tests each against its checksum.
 * Threads read ahead, while the caller's own hands the chunks over. */
#include "packager/cache/store.h"

#include <string.h>

enum { CHUNK = 1 << 18, MOST_READERS = 2 };

/* A place among the blobs that are asked for. */
typedef struct cursor {
    size_t at;
    uint64_t offset;
} cursor;

/* As much of one blob as lies in one chunk. */
typedef struct fragment {
    const kp_cache_item *item;
    uint64_t offset;
    size_t size;
    uint32_t check;
    bool is_read;
} fragment;

typedef struct chunk {
    unsigned char *bytes;
    size_t size;
    KP_ARRAY(fragment) fragments;
} chunk;

typedef struct stream {
    kp_cache *cache;
    const kp_indices *items;
    kp_blob_taker *take;
    void *context;
    kp_diag *diag;
    KP_ARRAY(cursor) starts;
    chunk *chunks;
    uint32_t check; /* of the blob being handed over, so far */
    bool is_spoilt; /* from then on blobs are only tested */
} stream;

/* Moves the cursor past it. */
static fragment next_fragment(const stream *s, cursor *place, size_t room)
{
    const kp_cache_item *item = kp_item_at(&s->cache->items, s->items->items[place->at]);
    uint64_t left = item->note->blob_size - place->offset;
    fragment next = {item, place->offset, left < room ? (size_t)left : room};
    *place = left > room ? (cursor){place->at, place->offset + room} : (cursor){place->at + 1};
    return next;
}

static void plan_chunks(stream *s)
{
    for (cursor place = {0}; place.at < s->items->count;) {
        KP_PUSH(&s->starts, place);
        for (size_t room = CHUNK; room && place.at < s->items->count;)
            room -= next_fragment(s, &place, room).size;
    }
}

static bool read_range(const kp_cache_item *item, uint64_t offset, void *bytes, size_t size)
{
    kp_segment *segment = item->segment;
    if (!size)
        return true;
    if (!segment->path) {
        memcpy(bytes, item->note->bytes + item->note->size + offset, size);
        return true;
    }
    if (!segment->is_used)
        segment->is_used = true;
    kp_diag ignored = {0};
    kp_input input;
    bool ok = kp_input_open(&input, segment->path, &ignored) &&
              kp_input_read_at(&input, item->offset + offset, bytes, size, &ignored);
    kp_input_close(&input);
    kp_diag_free(&ignored);
    return ok;
}

static void read_chunk(void *context, size_t number, size_t slot, unsigned worker)
{
    (void)worker;
    const stream *s = context;
    chunk *c = &s->chunks[slot];
    c->bytes = c->bytes ? c->bytes : kp_alloc(CHUNK, 1);
    c->size = c->fragments.count = 0;
    for (cursor place = s->starts.items[number]; c->size < CHUNK && place.at < s->items->count;) {
        KP_PUSH(&c->fragments, next_fragment(s, &place, CHUNK - c->size));
        c->size += c->fragments.items[c->fragments.count - 1].size;
    }
    unsigned char *bytes = c->bytes;
    for (fragment *f = c->fragments.items, *end = f + c->fragments.count; f < end;) {
        const kp_segment *segment = f->item->segment;
        uint64_t start = f->item->offset + f->offset;
        size_t size = f->size;
        const fragment *after = f + 1;
        for (; after < end && segment->path && after->item->segment == segment &&
               after->item->offset == start + size;
             after++)
            size += after->size;
        bool is_read = read_range(f->item, f->offset, bytes, size);
        for (; f < after; bytes += f++->size) {
            f->is_read = is_read;
            f->check = kp_check_blob(0, bytes, f->size);
        }
    }
}

/* Damage is seldom confined to one blob, so the whole file goes. */
static void forget(const kp_cache *cache, kp_segment *segment)
{
    if (!atomic_exchange(&segment->is_gone, true) && !cache->is_read_only)
        kp_remove_segment(segment);
}

static bool flush(kp_cache *cache, kp_diag *diag)
{
    kp_enter(cache->mutex);
    bool ok = kp_flush_blobs(cache, diag);
    kp_leave(cache->mutex);
    return ok;
}

static bool hand_over(void *context, size_t number, size_t slot)
{
    (void)number;
    stream *s = context;
    const chunk *c = &s->chunks[slot];
    KP_EACH (f, &c->fragments) {
        s->check = kp_join_checks(f->offset ? s->check : 0, f->check, f->size);
        bool is_last = f->offset + f->size == f->item->note->blob_size;
        if (f->is_read && (!is_last || s->check == f->item->note->blob_check))
            continue;
        s->is_spoilt = true;
        forget(s->cache, f->item->segment);
    }
    return s->is_spoilt || s->take(s->context, c->bytes, c->size, s->diag);
}

bool kp_stream_blobs(kp_cache *cache, const kp_indices *items, unsigned jobs, kp_blob_taker *take,
                     void *context, kp_diag *diag)
{
    if (!flush(cache, diag))
        return false;
    stream s = {cache, items, take, context, diag};
    jobs = jobs < MOST_READERS ? jobs : MOST_READERS;
    size_t slots = kp_pipeline_slots(jobs);
    s.chunks = kp_alloc(slots, sizeof *s.chunks);
    plan_chunks(&s);
    bool ok = kp_run_pipeline(&(kp_pipeline){s.starts.count, jobs, &s, read_chunk, hand_over});
    for (size_t i = 0; i < slots; i++) {
        free(s.chunks[i].bytes);
        free(s.chunks[i].fragments.items);
    }
    free(s.chunks);
    free(s.starts.items);
    return ok && !s.is_spoilt;
}

bool kp_read_blob_part(kp_blob_reader *reader, uint64_t offset, void *bytes, size_t size)
{
    const kp_cache_item *item = kp_item_at(&reader->cache->items, reader->item);
    if (item->segment->is_being_written) {
        kp_diag ignored = {0};
        flush(reader->cache, &ignored);
        kp_diag_free(&ignored);
    }
    bool ok = read_range(item, offset, bytes, size);
    if (!offset)
        reader->checked = reader->check = 0;
    if (ok && offset == reader->checked) {
        reader->check = kp_check_blob(reader->check, bytes, size);
        ok = offset + size < item->note->blob_size || reader->check == item->note->blob_check;
        reader->checked += ok ? size : 0;
    }
    if (!ok)
        forget(reader->cache, item->segment);
    return ok;
}

bool kp_read_blob(kp_cache *cache, uint32_t item, kp_buffer *out)
{
    size_t start = out->size, size = (size_t)kp_cache_at(cache, item).blob_size;
    if (kp_read_blob_part(&(kp_blob_reader){cache, item}, 0, kp_extend(out, size), size))
        return true;
    kp_truncate(out, start);
    return false;
}
