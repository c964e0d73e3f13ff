/* Keeps the cache to its size, and to few files. */
#include "packager/cache/segments.h"
#include "packager/formats/bytes.h"

/* Each run that changes anything leaves a file, however little it holds. */
enum { SMALL_SEGMENT = 1 << 20, MOST_SMALL_SEGMENTS = 32 };

kp_cache_usage kp_measure_cache(const kp_cache *cache)
{
    kp_cache_usage usage = {0};
    KP_EACH (segment, &cache->segments) {
        if (segment->is_gone)
            continue;
        usage.bytes += segment->size;
        usage.files++;
        usage.items += segment->item_count;
    }
    return usage;
}

static bool is_small(const kp_segment *segment)
{
    return !segment->is_gone && !segment->has_unread_notes && segment->size < SMALL_SEGMENT;
}

bool kp_cache_needs_pruning(const kp_cache *cache, uint64_t limit)
{
    size_t small = 0;
    KP_EACH (segment, &cache->segments)
        small += is_small(segment);
    return small > MOST_SMALL_SEGMENTS || kp_measure_cache(cache).bytes > limit;
}

static bool append_blob(void *cache, const void *bytes, size_t size, kp_diag *diag)
{
    return kp_append_blob(cache, bytes, size, diag);
}

static bool move_items(kp_cache *cache, uint32_t number, kp_diag *diag)
{
    kp_segment from = cache->segments.items[number];
    size_t errors = diag->errors;
    for (uint32_t item = from.first_item; item < from.first_item + from.item_count; item++) {
        kp_digest key = kp_load_digest(cache->items.items[item].head + KP_HEAD_KEY);
        if (kp_table_get(&cache->item_by_key, key.low) != item)
            continue;
        kp_cached cached = kp_cache_at(cache, item);
        if ((cached.blob_size &&
             !kp_stream_blobs(cache, &(kp_indices){&item, 1}, 1, append_blob, cache, diag)) ||
            kp_cache_add(cache, key, cached.note, cached.note_size, diag) == KP_NONE) {
            kp_drop_blob(cache);
            break;
        }
    }
    kp_remove_segment(&cache->segments.items[number]);
    return diag->errors == errors;
}

static bool join_small_segments(kp_cache *cache, kp_diag *diag)
{
    kp_indices small = {0};
    for (uint32_t i = 0; i < cache->segments.count; i++)
        if (is_small(&cache->segments.items[i]))
            KP_PUSH(&small, i);
    bool ok = true;
    for (size_t i = 0; ok && small.count > MOST_SMALL_SEGMENTS && i < small.count; i++)
        ok = move_items(cache, small.items[i], diag);
    free(small.items);
    return ok && kp_end_segment(cache, diag);
}

static int compare_by_use(const void *left, const void *right)
{
    const kp_segment *a = *(kp_segment *const *)left, *b = *(kp_segment *const *)right;
    if (a->is_used != b->is_used)
        return KP_ORDER(a->is_used, b->is_used);
    return a->used_at != b->used_at ? KP_ORDER(a->used_at, b->used_at)
                                    : KP_ORDER(a->number, b->number);
}

static void remove_oldest(kp_cache *cache, uint64_t limit)
{
    KP_ARRAY(kp_segment *) order = {0};
    KP_EACH (segment, &cache->segments)
        if (!segment->is_gone)
            KP_PUSH(&order, segment);
    KP_SORT(&order, compare_by_use);
    uint64_t bytes = kp_measure_cache(cache).bytes;
    for (size_t i = 0; i < order.count && bytes > limit; i++) {
        bytes -= order.items[i]->size;
        kp_remove_segment(order.items[i]);
    }
    free(order.items);
}

bool kp_prune_cache(kp_cache *cache, uint64_t limit, kp_diag *diag)
{
    if (!kp_claim_cache(cache, diag))
        return false;
    bool ok = kp_end_segment(cache, diag) && join_small_segments(cache, diag);
    if (ok)
        remove_oldest(cache, limit);
    return kp_release_cache(cache, diag) && ok;
}
