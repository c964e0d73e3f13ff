/* Adds items, to the one segment that this process has open. */
#include "base/clock.h"
#include "packager/cache/store.h"

#include <string.h>

/* Damage, pruning and a killed run each cost a whole file, so none grows much past this. */
enum { FULL_SEGMENT = 128 << 20, FLUSH_SIZE = 1 << 19 };

/* A file's name alone does not tell the user that it is the cache's. */
static bool blame_cache(kp_diag *diag)
{
    kp_detail(diag, "this is the cache: it must be writable, with room for all that the SKU ships");
    return kp_cure(
        diag,
        "make room, as with 'keapack cache --clear', or name another folder in " KP_CACHE_VARIABLE);
}

/* A segment that is not complete by now is removed. */
static void close_segment(kp_cache *cache)
{
    kp_segment_writer *writer = &cache->writer;
    kp_segment *segment = writer->segment;
    if (segment->has_journal)
        kp_output_abandon(&writer->journal);
    (segment->is_complete ? kp_output_close : kp_output_abandon)(&writer->file);
    if (!segment->is_complete)
        segment->is_gone = true;
    segment->has_journal = false;
    segment->is_being_written = false;
    kp_unlock_byte(&cache->lock, segment->number);
    kp_buffer_free(&writer->pending);
    kp_buffer_free(&writer->unpublished);
    *writer =
        (kp_segment_writer){.has_lost_appended = writer->has_lost_appended || writer->appended};
}

static bool fail_segment(kp_cache *cache, kp_diag *diag)
{
    close_segment(cache);
    return blame_cache(diag);
}

/* Numbers follow the clock, so that a removed file's name is not used again. */
static kp_segment *lock_new_segment(kp_cache *cache, kp_diag *diag)
{
    uint64_t now = (uint64_t)kp_file_clock() >> 14;
    if (cache->last_number < now)
        cache->last_number = now;
    for (bool is_taken; kp_try_lock_byte(&cache->lock, ++cache->last_number, &is_taken, diag);) {
        kp_segment *segment = kp_new_segment(cache->folder, cache->last_number);
        if (is_taken && kp_look(segment->path, NULL) == KP_ABSENT)
            return segment;
        kp_unlock_byte(&cache->lock, segment->number);
        kp_free_segment(segment);
    }
    return NULL;
}

bool kp_begin_segment(kp_cache *cache, kp_diag *diag)
{
    kp_segment_writer *writer = &cache->writer;
    if (writer->segment && writer->segment->is_gone && !writer->appended)
        close_segment(cache);
    if (writer->segment)
        return true;
    if (!kp_open_cache_lock(cache, diag))
        return false;
    kp_segment *segment =
        kp_make_folders(cache->folder, diag) ? lock_new_segment(cache, diag) : NULL;
    if (!segment)
        return blame_cache(diag);
    KP_PUSH(&cache->segments, segment);
    segment->is_being_written = true;
    segment->is_used = true;
    segment->used_at = kp_file_clock();
    writer->segment = segment;
    return kp_output_create(&writer->file, segment->path, diag) || fail_segment(cache, diag);
}

static bool write_on(kp_cache *cache, const void *bytes, size_t size, kp_diag *diag)
{
    kp_segment_writer *writer = &cache->writer;
    if (!kp_output_write_at(&writer->file, writer->flushed, bytes, size, diag))
        return fail_segment(cache, diag);
    writer->flushed += size;
    return true;
}

bool kp_flush_blobs(kp_cache *cache, kp_diag *diag)
{
    kp_buffer *pending = &cache->writer.pending;
    if (!cache->writer.segment)
        return true;
    bool ok = write_on(cache, pending->data, pending->size, diag);
    kp_truncate(pending, 0);
    return ok;
}

static bool write_blob(kp_cache *cache, const void *bytes, size_t size, kp_diag *diag)
{
    if (size >= FLUSH_SIZE / 8)
        return kp_flush_blobs(cache, diag) && write_on(cache, bytes, size, diag);
    if (size)
        kp_append(&cache->writer.pending, bytes, size);
    return cache->writer.pending.size < FLUSH_SIZE || kp_flush_blobs(cache, diag);
}

bool kp_publish_notes(kp_cache *cache, kp_diag *diag)
{
    kp_segment_writer *writer = &cache->writer;
    if (!writer->segment || !writer->unpublished.size || writer->segment->is_gone)
        return true;
    if (!kp_flush_blobs(cache, diag))
        return false;
    if (!writer->segment->has_journal &&
        !(kp_make_folders(cache->folder, diag) &&
          kp_output_create(&writer->journal, writer->segment->journal_path, diag)))
        return fail_segment(cache, diag);
    writer->segment->has_journal = true;
    kp_buffer record = {0};
    kp_append_journal_record(&record, &writer->unpublished);
    bool ok =
        kp_output_write_at(&writer->journal, writer->journal_size, record.data, record.size, diag);
    writer->journal_size += record.size;
    kp_truncate(&writer->unpublished, 0);
    kp_buffer_free(&record);
    return ok || fail_segment(cache, diag);
}

/* Some of it may be in the file already, where what comes next overwrites it. */
static void drop_appended(kp_segment_writer *writer)
{
    uint64_t end = writer->segment ? writer->segment->blobs_size : 0;
    if (writer->flushed > end)
        writer->flushed = end;
    if (writer->segment)
        kp_truncate(&writer->pending, (size_t)(end - writer->flushed));
    else
        kp_buffer_free(&writer->pending);
    writer->appended = writer->appended_check = 0;
    writer->has_lost_appended = false;
}

/* False if the journal has been damaged or removed. */
static bool gather_notes(const kp_segment_writer *writer, kp_buffer *notes)
{
    uint64_t offset = 0;
    if (writer->journal_size)
        kp_read_journal(writer->segment, &offset, notes);
    kp_append(notes, kp_buffer_text(&writer->unpublished), writer->unpublished.size);
    return notes->size == writer->segment->notes_size;
}

bool kp_complete_segment(kp_cache *cache, kp_diag *diag)
{
    kp_segment_writer *writer = &cache->writer;
    kp_segment *segment = writer->segment;
    drop_appended(writer);
    if (!segment)
        return true;
    kp_buffer notes = {0};
    bool ok = true;
    if (segment->item_count && !segment->is_gone && gather_notes(writer, &notes)) {
        kp_append_trailer(&notes);
        ok = kp_flush_blobs(cache, diag) &&
             (kp_output_truncate(&writer->file, writer->flushed, diag) ||
              fail_segment(cache, diag)) &&
             write_on(cache, notes.data, notes.size, diag);
        segment->is_complete = ok;
        segment->size = writer->flushed;
    }
    kp_buffer_free(&notes);
    if (ok)
        close_segment(cache);
    return ok;
}

static bool write_note(kp_cache *cache, const kp_note *head, const void *note, kp_diag *diag)
{
    kp_segment_writer *writer = &cache->writer;
    kp_segment *segment = writer->segment;
    kp_append(&writer->unpublished, head, sizeof *head);
    if (head->size)
        kp_append(&writer->unpublished, note, head->size);
    kp_count_note(segment, head);
    if (segment->blobs_size + segment->notes_size >= FULL_SEGMENT && !writer->appended)
        return kp_complete_segment(cache, diag);
    return writer->unpublished.size < FLUSH_SIZE || kp_publish_notes(cache, diag);
}

bool kp_write_item(kp_cache *cache, const kp_note *head, const void *note, const void *blob,
                   kp_diag *diag)
{
    kp_segment_writer *writer = &cache->writer;
    size_t rest = (size_t)(head->blob_size - writer->appended);
    writer->appended = writer->appended_check = 0;
    return write_blob(cache, blob, rest, diag) && write_note(cache, head, note, diag);
}

/* Another thread's failure to write may have taken the start of the blob with it. */
static bool check_appended(kp_cache *cache, kp_diag *diag)
{
    if (!cache->writer.has_lost_appended)
        return true;
    cache->writer.has_lost_appended = false;
    kp_fail(diag, KP_IN(cache->folder), "cannot write: an earlier write failed");
    return blame_cache(diag);
}

static bool add_entry(kp_cache *cache, kp_cache_entry *entry, uint32_t check, kp_diag *diag)
{
    kp_segment_writer *writer = &cache->writer;
    if (!cache->is_read_only && !(check_appended(cache, diag) && kp_begin_segment(cache, diag)))
        return false;
    kp_note head = {entry->key.low, entry->key.high, writer->appended + entry->blob_size,
                    kp_join_checks(writer->appended_check, check, entry->blob_size),
                    (uint32_t)entry->note_size};
    size_t blob_in_memory = cache->is_read_only ? (size_t)head.blob_size : 0;
    kp_note *note = (kp_note *)kp_arena_bytes(&cache->items.notes,
                                              sizeof head + entry->note_size + blob_in_memory);
    *note = head;
    if (entry->note_size)
        memcpy(note->bytes, entry->note, entry->note_size);
    kp_segment *segment = cache->is_read_only ? &cache->in_memory : writer->segment;
    uint64_t offset = segment->blobs_size;
    if (cache->is_read_only) {
        unsigned char *blob = note->bytes + note->size;
        memcpy(blob, kp_buffer_text(&writer->pending), writer->pending.size);
        if (entry->blob_size)
            memcpy(blob + writer->pending.size, entry->blob, entry->blob_size);
        drop_appended(writer);
    } else if (!kp_write_item(cache, note, note->bytes, entry->blob, diag)) {
        return false;
    }
    entry->item = kp_enter_item(&cache->items, note, segment, offset);
    return true;
}

void kp_expect_items(kp_cache *cache, size_t count)
{
    kp_enter(cache->mutex);
    kp_reserve_items(&cache->items, count);
    kp_leave(cache->mutex);
}

bool kp_cache_add(kp_cache *cache, kp_cache_entry *entries, size_t count, kp_diag *diag)
{
    uint32_t *checks = kp_alloc(count, sizeof *checks);
    for (size_t i = 0; i < count; i++) {
        checks[i] = kp_check_blob(0, entries[i].blob, entries[i].blob_size);
        entries[i].item = KP_NONE;
    }
    bool ok = true;
    kp_enter(cache->mutex);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_entry(cache, &entries[i], checks[i], diag);
    kp_leave(cache->mutex);
    free(checks);
    return ok;
}

bool kp_append_blob(kp_cache *cache, const void *bytes, size_t size, kp_diag *diag)
{
    kp_segment_writer *writer = &cache->writer;
    uint32_t check = kp_check_blob(0, bytes, size);
    kp_enter(cache->mutex);
    if (cache->is_read_only && size)
        kp_append(&writer->pending, bytes, size);
    bool ok =
        cache->is_read_only || (check_appended(cache, diag) && kp_begin_segment(cache, diag) &&
                                write_blob(cache, bytes, size, diag));
    writer->appended += size;
    writer->appended_check = kp_join_checks(writer->appended_check, check, size);
    if (!ok)
        drop_appended(writer);
    kp_leave(cache->mutex);
    return ok;
}

void kp_drop_blob(kp_cache *cache)
{
    kp_enter(cache->mutex);
    drop_appended(&cache->writer);
    kp_leave(cache->mutex);
}

bool kp_cache_leave(kp_cache *cache, kp_digest key, const void *note, size_t size, kp_diag *diag)
{
    if (cache->is_read_only)
        return true;
    kp_note head = {key.low, key.high, .size = (uint32_t)size};
    kp_enter(cache->mutex);
    bool ok = kp_begin_segment(cache, diag) && write_note(cache, &head, note, diag);
    kp_leave(cache->mutex);
    return ok;
}

bool kp_save_cache(kp_cache *cache, kp_diag *diag)
{
    kp_enter(cache->mutex);
    bool ok = kp_complete_segment(cache, diag);
    kp_leave(cache->mutex);
    return ok;
}
