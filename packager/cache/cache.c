/* Finding and adding items. */
#include "base/clock.h"
#include "base/path.h"
#include "packager/cache/segments.h"
#include "packager/formats/bytes.h"

#include <libdeflate.h>

/* Damage, pruning and a killed run each cost a whole file, so none grows much past this. */
enum { FULL_SEGMENT = 128 << 20, FLUSH_SIZE = 1 << 19 };

kp_cache *kp_open_cache(const char *folder, void (*before_waiting)(void))
{
    kp_cache *cache = kp_alloc(1, sizeof *cache);
    cache->folder = kp_arena_string(&cache->arena, folder);
    cache->before_waiting = before_waiting;
    kp_load_segments(cache);
    return cache;
}

void kp_close_cache(kp_cache *cache)
{
    if (!cache)
        return;
    kp_diag ignored = {0};
    kp_release_cache(cache, &ignored);
    kp_diag_free(&ignored);
    /* Pruning goes by these times. They are rough, so that a run with nothing to do writes nothing.
     */
    int64_t long_ago = kp_file_clock() - INT64_C(3600000000000);
    KP_EACH (segment, &cache->segments)
        if (segment->is_used && !segment->is_gone && segment->used_at < long_ago)
            kp_touch(segment->path);
    free(cache->segments.items);
    free(cache->items.items);
    kp_table_free(&cache->item_by_key);
    kp_table_free(&cache->segment_by_number);
    kp_buffer_free(&cache->pending);
    kp_arena_free(&cache->arena);
    free(cache);
}

uint32_t kp_cache_find(kp_cache *cache, kp_digest key)
{
    uint32_t item = kp_table_get(&cache->item_by_key, key.low);
    if (item == KP_NONE)
        return KP_NONE;
    const kp_cache_item *found = &cache->items.items[item];
    kp_segment *segment = &cache->segments.items[found->segment];
    if (segment->is_gone || !kp_same_digest(kp_load_digest(found->head + KP_HEAD_KEY), key))
        return KP_NONE;
    segment->is_used = true;
    return item;
}

kp_cached kp_cache_at(const kp_cache *cache, uint32_t item)
{
    const unsigned char *head = cache->items.items[item].head;
    return (kp_cached){head + KP_HEAD_SIZE, kea_load32(head + KP_HEAD_NOTE_SIZE),
                       kea_load64(head + KP_HEAD_BLOB_SIZE)};
}

bool kp_cache_holds(const kp_cache *cache, uint32_t item)
{
    return item != KP_NONE && !cache->segments.items[cache->items.items[item].segment].is_gone;
}

bool kp_cache_has_blobs(const kp_cache *cache)
{
    return cache->has_blobs;
}

bool kp_claim_cache(kp_cache *cache, kp_diag *diag)
{
    if (cache->is_claimed)
        return true;
    const char *path = kp_path_join(&cache->arena, cache->folder, "keacache.lock");
    if (!kp_make_folders(cache->folder, diag) ||
        !kp_take_lock(&cache->lock, path, cache->before_waiting, diag))
        return kp_cure(diag,
                       "make the cache writable, or name another folder in " KP_CACHE_VARIABLE);
    cache->is_claimed = true;
    kp_load_segments(cache);
    return true;
}

/* A file's name alone does not tell the user that it is the cache's. */
static bool blame_cache(kp_cache *cache, kp_diag *diag)
{
    cache->has_failed = true;
    kp_detail(diag, "this is the cache: it must be writable, with room for all that the SKU ships");
    return kp_cure(
        diag,
        "make room, as with 'keapack cache --clear', or name another folder in " KP_CACHE_VARIABLE);
}

static bool begin_segment(kp_cache *cache, kp_diag *diag)
{
    if (cache->is_writing)
        return true;
    kp_segment *segment = kp_enter_segment(cache, ++cache->last_number);
    cache->flushed = cache->blob_start = 0;
    cache->has_failed = false;
    cache->is_writing = kp_output_create(&cache->output, segment->path, diag);
    segment->is_gone = !cache->is_writing;
    segment->is_used = true;
    segment->used_at = kp_file_clock();
    return cache->is_writing || blame_cache(cache, diag);
}

static bool write_on(kp_cache *cache, const void *bytes, size_t size, kp_diag *diag)
{
    if (!kp_output_write_at(&cache->output, cache->flushed, bytes, size, diag))
        blame_cache(cache, diag);
    cache->flushed += size;
    return !cache->has_failed;
}

static bool flush(kp_cache *cache, kp_diag *diag)
{
    bool ok = write_on(cache, cache->pending.data, cache->pending.size, diag);
    kp_truncate(&cache->pending, 0);
    return ok;
}

static bool write_notes(kp_cache *cache, const kp_segment *segment, kp_diag *diag)
{
    kp_buffer notes = {0};
    for (uint32_t i = 0; i < segment->item_count; i++) {
        const unsigned char *head = cache->items.items[segment->first_item + i].head;
        kp_append(&notes, head, KP_HEAD_SIZE + (size_t)kea_load32(head + KP_HEAD_NOTE_SIZE));
    }
    kp_append(&notes, kp_buffer_text(&cache->left_notes), cache->left_notes.size);
    kp_append_trailer(&notes);
    bool ok =
        (kp_output_truncate(&cache->output, cache->flushed, diag) || blame_cache(cache, diag)) &&
        write_on(cache, notes.data, notes.size, diag);
    kp_buffer_free(&notes);
    return ok;
}

bool kp_end_segment(kp_cache *cache, kp_diag *diag)
{
    if (!cache->is_writing)
        return true;
    kp_segment *segment = &cache->segments.items[cache->segments.count - 1];
    kp_drop_blob(cache);
    bool ok = !cache->has_failed && flush(cache, diag) && write_notes(cache, segment, diag);
    segment->size = cache->flushed;
    segment->is_gone = !ok || (!segment->item_count && !cache->left_notes.size);
    segment->has_unread_notes = cache->left_notes.size > 0;
    kp_buffer_free(&cache->left_notes);
    (segment->is_gone ? kp_output_abandon : kp_output_close)(&cache->output);
    kp_truncate(&cache->pending, 0);
    cache->is_writing = false;
    return ok;
}

bool kp_release_cache(kp_cache *cache, kp_diag *diag)
{
    bool ok = kp_end_segment(cache, diag);
    if (cache->is_claimed)
        kp_release_lock(&cache->lock);
    cache->is_claimed = false;
    return ok;
}

bool kp_append_blob(kp_cache *cache, const void *bytes, size_t size, kp_diag *diag)
{
    if (!begin_segment(cache, diag))
        return false;
    cache->blob_check = libdeflate_crc32(cache->blob_check, size ? bytes : "", size);
    if (size >= FLUSH_SIZE / 8)
        return flush(cache, diag) && write_on(cache, bytes, size, diag);
    kp_append(&cache->pending, bytes, size);
    return cache->pending.size < FLUSH_SIZE || flush(cache, diag);
}

/* Some of it may be in the file already, where what comes next overwrites it. */
void kp_drop_blob(kp_cache *cache)
{
    if (!cache->is_writing)
        return;
    if (cache->flushed > cache->blob_start)
        cache->flushed = cache->blob_start;
    kp_truncate(&cache->pending, (size_t)(cache->blob_start - cache->flushed));
    cache->blob_check = 0;
}

uint32_t kp_cache_add(kp_cache *cache, kp_digest key, const void *note, size_t size, kp_diag *diag)
{
    if (!begin_segment(cache, diag))
        return KP_NONE;
    uint64_t end = cache->flushed + cache->pending.size;
    unsigned char *head = kp_arena_bytes(&cache->arena, KP_HEAD_SIZE + size);
    kp_store_digest(head + KP_HEAD_KEY, key);
    kp_store64(head + KP_HEAD_BLOB_SIZE, end - cache->blob_start);
    kp_store32(head + KP_HEAD_BLOB_CHECK, cache->blob_check);
    kp_store32(head + KP_HEAD_NOTE_SIZE, size);
    memcpy(head + KP_HEAD_SIZE, note, size);
    uint32_t item = kp_enter_item(cache, head, cache->blob_start);
    cache->blob_start = end;
    cache->blob_check = 0;
    return end < FULL_SEGMENT || kp_end_segment(cache, diag) ? item : KP_NONE;
}

bool kp_cache_leave(kp_cache *cache, kp_digest key, const void *note, size_t size, kp_diag *diag)
{
    if (!begin_segment(cache, diag))
        return false;
    unsigned char *head = kp_append_zeros(&cache->left_notes, KP_HEAD_SIZE);
    kp_store_digest(head + KP_HEAD_KEY, key);
    kp_store32(head + KP_HEAD_NOTE_SIZE, size);
    kp_append(&cache->left_notes, note, size);
    return true;
}
