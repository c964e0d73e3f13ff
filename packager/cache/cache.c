/* Opening the cache, finding items, and ending a request. */
#include "base/clock.h"
#include "base/path.h"
#include "packager/cache/store.h"

kp_cache *kp_open_cache(const char *folder, bool is_read_only, void (*before_waiting)(void))
{
    kp_cache *cache = kp_alloc(1, sizeof *cache);
    if (folder) {
        cache->folder = kp_arena_string(&cache->arena, folder);
        cache->lock_path = kp_path_join(&cache->arena, folder, "keacache.lock");
    }
    cache->is_read_only = is_read_only || !folder;
    cache->before_waiting = before_waiting;
    cache->mutex = kp_new_mutex();
    kp_init_items(&cache->items);
    kp_read_folder(cache);
    kp_trim_items(&cache->items);
    return cache;
}

/* Pruning goes by these times. They are rough, so that a run with nothing to do writes nothing. */
static void record_uses(kp_cache *cache)
{
    int64_t now = kp_file_clock(), hour = INT64_C(3600000000000);
    KP_EACH (each, &cache->segments) {
        kp_segment *segment = *each;
        if (!cache->is_read_only && segment->is_used && !segment->is_gone &&
            segment->used_at < now - hour) {
            kp_touch(segment->path);
            segment->used_at = now;
        }
        segment->is_used = false;
    }
}

static void free_segments(kp_segments *segments)
{
    KP_EACH (segment, segments)
        kp_free_segment(*segment);
    free((void *)segments->items);
    *segments = (kp_segments){0};
}

void kp_close_cache(kp_cache *cache)
{
    if (!cache)
        return;
    kp_diag ignored = {0};
    kp_save_cache(cache, &ignored);
    kp_diag_free(&ignored);
    record_uses(cache);
    kp_close_cache_lock(cache);
    kp_free_items(&cache->items);
    free_segments(&cache->segments);
    free_segments(&cache->removed);
    kp_free_mutex(cache->mutex);
    kp_arena_free(&cache->arena);
    free(cache);
}

uint32_t kp_cache_peek(kp_cache *cache, kp_digest key)
{
    uint32_t number = kp_find_item(&cache->items, key.low);
    if (number == KP_NONE)
        return KP_NONE;
    const kp_cache_item *item = kp_item_at(&cache->items, number);
    return item->segment->is_gone || item->note->key_high != key.high ? KP_NONE : number;
}

uint32_t kp_cache_find(kp_cache *cache, kp_digest key)
{
    uint32_t number = kp_cache_peek(cache, key);
    if (number == KP_NONE)
        return KP_NONE;
    kp_cache_item *item = kp_item_at(&cache->items, number);
    if (!item->segment->is_used)
        item->segment->is_used = true;
    kp_set_retired(&cache->items, item, false);
    return number;
}

kp_cached kp_cache_at(const kp_cache *cache, uint32_t item)
{
    const kp_note *note = kp_item_at(&cache->items, item)->note;
    return (kp_cached){note->bytes, note->size, note->blob_size};
}

bool kp_cache_holds(const kp_cache *cache, uint32_t item)
{
    return item != KP_NONE && !kp_item_at(&cache->items, item)->segment->is_gone;
}

bool kp_cache_has_blobs(const kp_cache *cache)
{
    return cache->items.has_blobs;
}

void kp_cache_retire(kp_cache *cache, uint64_t key_low)
{
    uint32_t item = kp_find_item(&cache->items, key_low);
    if (item != KP_NONE)
        kp_set_retired(&cache->items, kp_item_at(&cache->items, item), true);
}

/* Compacting costs as much as there is in memory, so it waits until half of that is unwanted. */
static void free_unwanted_memory(kp_cache *cache)
{
    enum { LEAST_WORTH_FREEING = 1 << 18 };
    kp_trim_items(&cache->items);
    int64_t unwanted = cache->items.unwanted_memory;
    if (unwanted < LEAST_WORTH_FREEING || (uint64_t)unwanted < cache->items.memory / 2)
        return;
    kp_compact_items(&cache->items);
    free_segments(&cache->removed);
    cache->generation++;
}

bool kp_finish_cache_request(kp_cache *cache, uint64_t limit, kp_diag *diag)
{
    bool ok = kp_save_cache(cache, diag);
    kp_read_folder(cache);
    ok = ok && (cache->is_read_only || kp_prune_cache(cache, limit, diag));
    record_uses(cache);
    /* The next request opens it again, in case the folder has been removed meanwhile. */
    kp_close_cache_lock(cache);
    free_unwanted_memory(cache);
    cache->progress = (kp_progress){0};
    cache->has_said_waiting = false;
    return ok;
}

uint64_t kp_cache_generation(const kp_cache *cache)
{
    return cache->generation;
}
