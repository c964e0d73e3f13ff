/* Keeps the cache to its size, and to few files. */
#include "base/table.h"
#include "packager/cache/store.h"

#include <string.h>

/* Each request that changes anything leaves a file, however little it holds. */
enum { SMALL_SEGMENT = 1 << 20, MOST_SMALL_SEGMENTS = 32 };

static bool is_present(const kp_segment *segment)
{
    return segment->is_complete && !segment->is_gone;
}

kp_cache_usage kp_measure_cache(const kp_cache *cache)
{
    kp_cache_usage usage = {.memory = cache->items.memory};
    KP_EACH (segment, &cache->segments) {
        if (!is_present(*segment))
            continue;
        usage.bytes += (*segment)->size;
        usage.files++;
        usage.items += (*segment)->item_count;
    }
    return usage;
}

static bool is_small(const kp_segment *segment)
{
    return is_present(segment) && segment->size < SMALL_SEGMENT;
}

static bool has_many_small_segments(const kp_cache *cache)
{
    size_t small = 0;
    KP_EACH (segment, &cache->segments)
        small += is_small(*segment);
    return small > MOST_SMALL_SEGMENTS;
}

typedef struct small_segment {
    kp_segment *segment;
    kp_notes notes;
} small_segment;

/* A join goes by the files, since retired and left items are not in memory. */
typedef struct join {
    kp_arena arena;
    KP_ARRAY(small_segment) sources;
    kp_table newest; /* by key: the place among the sources' notes, counted from 1; or 0 */
    uint32_t place;
} join;

static void add_source(join *j, kp_segment *segment)
{
    kp_notes notes;
    if (!kp_read_notes(segment, &j->arena, &notes))
        notes.size = 0;
    KP_PUSH(&j->sources, (small_segment){segment, notes});
    for (const kp_note *note; (note = kp_next_note(&notes));)
        kp_table_set(&j->newest, note->key_low, ++j->place);
}

/* The joined file will be the newest, so it must not bring back what a large one has replaced. */
static void drop_replaced(join *j, const kp_segment *large)
{
    kp_arena scratch = {0};
    kp_notes notes;
    if (kp_read_notes(large, &scratch, &notes))
        for (const kp_note *note; (note = kp_next_note(&notes));)
            if (kp_table_get(&j->newest, note->key_low) != KP_NONE)
                kp_table_set(&j->newest, note->key_low, 0);
    kp_arena_free(&scratch);
}

static bool copy_item(kp_cache *cache, const kp_note *note, const char *blob, kp_diag *diag)
{
    if (!kp_begin_segment(cache, diag))
        return false;
    kp_segment *target = cache->writer.segment;
    uint32_t number = kp_find_item(&cache->items, note->key_low);
    kp_cache_item *item = number == KP_NONE ? NULL : kp_item_at(&cache->items, number);
    if (item && item->note->size == note->size &&
        memcmp(item->note, note, sizeof *note + note->size) == 0)
        kp_move_item(item, target, target->blobs_size);
    return kp_write_item(cache, note, note->bytes, blob, diag);
}

static bool copy_source(kp_cache *cache, join *j, small_segment source, kp_diag *diag)
{
    kp_buffer file = {0};
    kp_diag ignored = {0};
    kp_read_file(source.segment->path, NULL, &file, &ignored);
    kp_diag_free(&ignored);
    bool ok = true;
    uint64_t end = 0;
    for (const kp_note *note; ok && (note = kp_next_note(&source.notes));) {
        end += note->blob_size;
        if (kp_table_get(&j->newest, note->key_low) != ++j->place || end > file.size)
            continue;
        const char *blob = kp_buffer_text(&file) + (end - note->blob_size);
        if (kp_check_blob(0, blob, (size_t)note->blob_size) == note->blob_check)
            ok = copy_item(cache, note, blob, diag);
    }
    kp_buffer_free(&file);
    return ok;
}

static bool join_small_segments(kp_cache *cache, kp_diag *diag)
{
    join j = {0};
    KP_EACH (segment, &cache->segments) {
        if (is_small(*segment))
            add_source(&j, *segment);
        else if (is_present(*segment) && j.sources.count)
            drop_replaced(&j, *segment);
    }
    bool ok = true;
    j.place = 0;
    KP_EACH (source, &j.sources)
        ok = ok && copy_source(cache, &j, *source, diag);
    ok = ok && kp_complete_segment(cache, diag);
    KP_EACH (source, &j.sources)
        if (ok)
            kp_remove_segment(source->segment);
    free(j.sources.items);
    kp_table_free(&j.newest);
    kp_arena_free(&j.arena);
    return ok;
}

static int compare_by_use(const void *left, const void *right)
{
    const kp_segment *a = *(kp_segment *const *)left, *b = *(kp_segment *const *)right;
    if (a->is_used != b->is_used)
        return a->is_used ? 1 : -1;
    return a->used_at != b->used_at ? KP_ORDER(a->used_at, b->used_at)
                                    : KP_ORDER(a->number, b->number);
}

static void remove_oldest(kp_cache *cache, uint64_t limit)
{
    kp_segments order = {0};
    KP_EACH (segment, &cache->segments)
        if (is_present(*segment))
            KP_PUSH(&order, *segment);
    KP_SORT(&order, compare_by_use);
    uint64_t bytes = kp_measure_cache(cache).bytes;
    for (size_t i = 0; i < order.count && bytes > limit; i++) {
        bytes -= order.items[i]->size;
        kp_remove_segment(order.items[i]);
    }
    free((void *)order.items);
}

bool kp_prune_cache(kp_cache *cache, uint64_t limit, kp_diag *diag)
{
    if (kp_may_have_rubbish(cache)) {
        if (!kp_open_cache_lock(cache, diag))
            return false;
        kp_remove_rubbish(cache);
    }
    if (kp_measure_cache(cache).bytes <= limit && !has_many_small_segments(cache))
        return true;
    if (!kp_wait_for_byte(cache, KP_PRUNING_BYTE, diag))
        return false;
    remove_oldest(cache, limit);
    return !has_many_small_segments(cache) || join_small_segments(cache, diag);
}
