/* Learns what other processes have done in the cache's folder. */
#include "base/clock.h"
#include "base/tree.h"
#include "packager/cache/store.h"

#include <string.h>

typedef struct listed_file {
    uint64_t number;
    int64_t modified;
    bool is_journal;
} listed_file;

typedef KP_ARRAY(listed_file) listing;

static void enter_notes(kp_cache *cache, kp_segment *segment, kp_notes notes)
{
    size_t count = 0;
    for (kp_notes rest = notes; kp_next_note(&rest);)
        count++;
    kp_reserve_items(&cache->items, count);
    for (const kp_note *note; (note = kp_next_note(&notes)); kp_count_note(segment, note))
        kp_enter_item(&cache->items, note, segment, segment->blobs_size);
}

static void enter_copy(kp_cache *cache, kp_segment *segment, const void *bytes, size_t size)
{
    if (size)
        enter_notes(
            cache, segment,
            (kp_notes){memcpy(kp_arena_bytes(&cache->items.notes, size), bytes, size), size});
}

static bool is_awaited(const kp_segment *segment)
{
    return !segment->is_complete && !segment->is_gone && !segment->is_being_written;
}

static void load_if_complete(kp_cache *cache, kp_segment *segment)
{
    kp_stamp stamp;
    if (kp_look(segment->path, &stamp) != KP_FILE || kp_same_stamp(stamp, segment->last_seen))
        return;
    segment->last_seen = stamp;
    size_t known = (size_t)segment->notes_size; /* from its journal */
    kp_arena scratch = {0};
    kp_notes notes;
    segment->is_complete = kp_read_notes(segment, known ? &scratch : &cache->items.notes, &notes) &&
                           notes.size >= known;
    if (segment->is_complete && known)
        enter_copy(cache, segment, notes.bytes + known, notes.size - known);
    else if (segment->is_complete)
        enter_notes(cache, segment, notes);
    else if (!known)
        cache->items.unwanted_memory += (int64_t)notes.size;
    kp_arena_free(&scratch);
    if (segment->is_complete && kp_look(segment->path, &stamp) == KP_FILE)
        segment->size = stamp.size;
}

/* False if there is no journal: its writer has published nothing yet, or has finished. */
static bool follow_journal(kp_cache *cache, kp_segment *segment)
{
    kp_stamp stamp;
    if (kp_look(segment->journal_path, &stamp) != KP_FILE)
        return false;
    if (stamp.size == segment->journal_seen)
        return true;
    segment->journal_seen = stamp.size;
    kp_buffer notes = {0};
    bool ok = kp_read_journal(segment, &segment->journal_read, &notes);
    enter_copy(cache, segment, notes.data, notes.size);
    kp_buffer_free(&notes);
    return ok;
}

static bool list_file(void *context, const kp_tree_entry *entry)
{
    listing *files = context;
    listed_file file = {.modified = entry->stamp.modified};
    if (entry->kind == KP_FILE &&
        kp_parse_segment_name(entry->leaf, &file.number, &file.is_journal))
        KP_PUSH(files, file);
    return false;
}

static int compare_files(const void *left, const void *right)
{
    const listed_file *a = left, *b = right;
    return KP_ORDER(a->number, b->number);
}

/* A listing can fail, or miss a file that is made meanwhile, so this looks again. */
static void keep_unless_removed(kp_cache *cache, kp_segment *segment)
{
    enum { SEGMENT_MEMORY = 512 };
    if (kp_look(segment->path, NULL) == KP_FILE) {
        KP_PUSH(&cache->segments, segment);
        return;
    }
    segment->is_gone = true;
    cache->items.unwanted_memory += (int64_t)segment->memory + SEGMENT_MEMORY;
    KP_PUSH(&cache->removed, segment);
}

/* Both the listing and the segments are in order of their numbers. */
static void merge_listing(kp_cache *cache, const listing *files)
{
    kp_segments old = cache->segments;
    cache->segments = (kp_segments){0};
    size_t next = 0;
    kp_segment *segment = NULL;
    KP_EACH (file, files) {
        while (next < old.count && old.items[next]->number < file->number)
            keep_unless_removed(cache, old.items[next++]);
        if (!segment || segment->number != file->number) {
            bool is_known = next < old.count && old.items[next]->number == file->number;
            segment = is_known ? old.items[next++] : kp_new_segment(cache->folder, file->number);
            KP_PUSH(&cache->segments, segment);
        }
        if (!file->is_journal)
            segment->used_at = file->modified;
        else if (!segment->is_being_written)
            segment->has_journal = true;
        if (file->number > cache->last_number)
            cache->last_number = file->number;
    }
    while (next < old.count)
        keep_unless_removed(cache, old.items[next++]);
    free((void *)old.items);
}

/* This is one system call if no file has come or gone since the last time. */
static void list_folder(kp_cache *cache)
{
    if (!cache->folder)
        return;
    int64_t now = kp_file_clock();
    kp_stamp stamp = {0};
    bool exists = kp_look(cache->folder, &stamp) == KP_FOLDER;
    if (exists && kp_same_stamp(stamp, cache->listed))
        return;
    listing files = {0};
    kp_diag ignored = {0};
    bool is_whole = exists && kp_walk_tree(cache->folder, list_file, &files, &ignored);
    cache->listed = is_whole && kp_is_settled(stamp, now) ? stamp : (kp_stamp){0};
    KP_SORT(&files, compare_files);
    merge_listing(cache, &files);
    free(files.items);
    kp_diag_free(&ignored);
}

void kp_read_folder(kp_cache *cache)
{
    list_folder(cache);
    KP_EACH (segment, &cache->segments)
        if (is_awaited(*segment))
            load_if_complete(cache, *segment);
}

void kp_read_published(kp_cache *cache)
{
    list_folder(cache);
    KP_EACH (segment, &cache->segments)
        if (is_awaited(*segment) && !follow_journal(cache, *segment))
            load_if_complete(cache, *segment);
}

static bool may_be_rubbish(const kp_segment *segment)
{
    return is_awaited(segment) || (segment->has_journal && !segment->is_being_written);
}

bool kp_may_have_rubbish(const kp_cache *cache)
{
    KP_EACH (segment, &cache->segments)
        if (may_be_rubbish(*segment))
            return true;
    return false;
}

void kp_remove_rubbish(kp_cache *cache)
{
    kp_diag ignored = {0};
    KP_EACH (each, &cache->segments) {
        kp_segment *segment = *each;
        bool has_no_writer = false;
        if (may_be_rubbish(segment))
            kp_try_lock_byte(&cache->lock, segment->number, &has_no_writer, &ignored);
        if (!has_no_writer)
            continue;
        /* Its writer may have finished only just now. */
        segment->last_seen = (kp_stamp){0};
        if (is_awaited(segment))
            load_if_complete(cache, segment);
        kp_remove_journal(segment);
        if (is_awaited(segment))
            kp_remove_segment(segment);
        kp_unlock_byte(&cache->lock, segment->number);
    }
    kp_diag_free(&ignored);
}
