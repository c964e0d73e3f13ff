#include "packager/cache/segments.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "packager/formats/bytes.h"

#include <inttypes.h>

#define EXTENSION ".keacache"
#define MARK "KEACACH1"

enum { TRAILER_NOTES_SIZE = 0, TRAILER_DIGEST = 8, TRAILER_MARK = 24, TRAILER_SIZE = 32 };
enum { NUMBER_DIGITS = 12 };

static const char *path_of(kp_cache *cache, uint64_t number)
{
    return kp_arena_format(&cache->arena, "%s/%0*" PRIx64 EXTENSION, cache->folder, NUMBER_DIGITS,
                           number);
}

kp_segment *kp_enter_segment(kp_cache *cache, uint64_t number)
{
    kp_table_set(&cache->segment_by_number, number, (uint32_t)cache->segments.count);
    KP_PUSH(&cache->segments, (kp_segment){.path = path_of(cache, number),
                                           .number = number,
                                           .first_item = (uint32_t)cache->items.count});
    return &cache->segments.items[cache->segments.count - 1];
}

uint32_t kp_enter_item(kp_cache *cache, const unsigned char *head, uint64_t offset)
{
    uint32_t item = (uint32_t)cache->items.count, segment = (uint32_t)cache->segments.count - 1;
    KP_PUSH(&cache->items, (kp_cache_item){head, offset, segment});
    cache->segments.items[segment].item_count++;
    cache->has_blobs = cache->has_blobs || kea_load64(head + KP_HEAD_BLOB_SIZE);
    kp_table_set(&cache->item_by_key, kea_load64(head + KP_HEAD_KEY), item);
    return item;
}

void kp_append_trailer(kp_buffer *notes)
{
    unsigned char trailer[TRAILER_SIZE];
    kp_store64(trailer + TRAILER_NOTES_SIZE, notes->size);
    kp_store_digest(trailer + TRAILER_DIGEST, kp_digest_of(kp_buffer_text(notes), notes->size));
    memcpy(trailer + TRAILER_MARK, MARK, TRAILER_SIZE - TRAILER_MARK);
    kp_append(notes, trailer, sizeof trailer);
}

void kp_remove_segment(kp_segment *segment)
{
    kp_diag ignored = {0};
    kp_remove_file(segment->path, &ignored);
    kp_diag_free(&ignored);
    segment->is_gone = true;
}

/* NULL unless they are whole. */
static const unsigned char *read_notes(const kp_input *input, kp_arena *arena, size_t *size,
                                       kp_diag *diag)
{
    unsigned char trailer[TRAILER_SIZE];
    uint64_t end = input->stamp.size - TRAILER_SIZE;
    if (input->stamp.size < TRAILER_SIZE ||
        !kp_input_read_at(input, end, trailer, sizeof trailer, diag) ||
        memcmp(trailer + TRAILER_MARK, MARK, TRAILER_SIZE - TRAILER_MARK) != 0 ||
        kea_load64(trailer + TRAILER_NOTES_SIZE) > end)
        return NULL;
    *size = (size_t)kea_load64(trailer + TRAILER_NOTES_SIZE);
    unsigned char *notes = kp_arena_alloc(arena, *size, 1);
    bool whole =
        kp_input_read_at(input, end - *size, notes, *size, diag) &&
        kp_same_digest(kp_digest_of(notes, *size), kp_load_digest(trailer + TRAILER_DIGEST));
    return whole ? notes : NULL;
}

static void enter_notes(kp_cache *cache, const unsigned char *notes, size_t size)
{
    enum { USUAL_NOTE = 70 };
    kp_table_reserve(&cache->item_by_key, cache->items.count + size / USUAL_NOTE);
    uint64_t offset = 0;
    for (size_t at = 0; size - at >= KP_HEAD_SIZE;) {
        const unsigned char *head = notes + at;
        at += KP_HEAD_SIZE + (size_t)kea_load32(head + KP_HEAD_NOTE_SIZE);
        if (at > size)
            return;
        kp_enter_item(cache, head, offset);
        offset += kea_load64(head + KP_HEAD_BLOB_SIZE);
    }
}

static void load_segment(kp_cache *cache, uint64_t number)
{
    kp_diag ignored = {0};
    kp_input input;
    size_t size = 0;
    const char *path = path_of(cache, number);
    const unsigned char *notes = NULL;
    if (kp_input_open(&input, path, &ignored))
        notes = read_notes(&input, &cache->arena, &size, &ignored);
    if (notes) {
        kp_segment *segment = kp_enter_segment(cache, number);
        segment->size = input.stamp.size;
        segment->used_at = input.stamp.modified;
        enter_notes(cache, notes, size);
    } else if (cache->is_claimed) {
        kp_remove_file(path, &ignored);
    }
    kp_input_close(&input);
    kp_diag_free(&ignored);
}

static bool note_number(void *context, const kp_tree_entry *entry)
{
    kp_guids *numbers = context;
    if (strspn(entry->leaf, "0123456789abcdef") == NUMBER_DIGITS &&
        kp_equal(entry->leaf + NUMBER_DIGITS, EXTENSION))
        KP_PUSH(numbers, strtoull(entry->leaf, NULL, 16));
    return false;
}

void kp_load_segments(kp_cache *cache)
{
    kp_guids numbers = {0};
    kp_diag ignored = {0};
    kp_walk_tree(cache->folder, note_number, &numbers, &ignored);
    KP_SORT(&numbers, kp_compare_guids);
    KP_EACH (segment, &cache->segments)
        if (!numbers.count || !bsearch(&segment->number, numbers.items, numbers.count,
                                       sizeof *numbers.items, kp_compare_guids))
            segment->is_gone = true;
    KP_EACH (number, &numbers) {
        uint32_t known = kp_table_get(&cache->segment_by_number, *number);
        if (known == KP_NONE || cache->segments.items[known].is_gone)
            load_segment(cache, *number);
        if (*number > cache->last_number)
            cache->last_number = *number;
    }
    free(numbers.items);
    kp_diag_free(&ignored);
}
