#include "packager/cache/segments.h"

#include "base/output.h"
#include "base/text.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <string.h>
#include <zlib.h>

#define EXTENSION ".keacache"
#define JOURNAL_EXTENSION ".journal" EXTENSION
#define MARK "KEACACH1"

enum { FEWEST_DIGITS = 12, MOST_DIGITS = 15 };

typedef struct trailer {
    uint64_t notes_size;
    kp_digest digest;
    char mark[sizeof MARK - 1];
} trailer;

typedef struct record_head {
    uint64_t size, hash;
} record_head;

const kp_note *kp_next_note(kp_notes *notes)
{
    const kp_note *note = (const kp_note *)notes->bytes;
    if (notes->size < sizeof *note || notes->size - sizeof *note < note->size)
        return NULL;
    notes->bytes += sizeof *note + note->size;
    notes->size -= sizeof *note + note->size;
    return note;
}

static char *path_of(const char *folder, uint64_t number, const char *extension)
{
    kp_buffer path = {0};
    kp_append_format(&path, "%s/%0*" PRIx64 "%s", folder, FEWEST_DIGITS, number, extension);
    return path.data;
}

kp_segment *kp_new_segment(const char *folder, uint64_t number)
{
    kp_segment *segment = kp_alloc(1, sizeof *segment);
    segment->path = path_of(folder, number, EXTENSION);
    segment->journal_path = path_of(folder, number, JOURNAL_EXTENSION);
    segment->number = number;
    return segment;
}

void kp_free_segment(kp_segment *segment)
{
    free(segment->path);
    free(segment->journal_path);
    free(segment);
}

bool kp_parse_segment_name(const char *leaf, uint64_t *number, bool *is_journal)
{
    size_t digits = strspn(leaf, "0123456789abcdef");
    *number = strtoull(leaf, NULL, 16);
    *is_journal = kp_equal(leaf + digits, JOURNAL_EXTENSION);
    return (digits == FEWEST_DIGITS ||
            (digits > FEWEST_DIGITS && digits <= MOST_DIGITS && leaf[0] != '0')) &&
           (*is_journal || kp_equal(leaf + digits, EXTENSION));
}

static void remove_if_possible(const char *path)
{
    kp_diag ignored = {0};
    kp_remove_file(path, &ignored);
    kp_diag_free(&ignored);
}

void kp_remove_segment(kp_segment *segment)
{
    segment->is_gone = true;
    remove_if_possible(segment->path);
}

void kp_remove_journal(kp_segment *segment)
{
    segment->has_journal = false;
    remove_if_possible(segment->journal_path);
}

void kp_count_note(kp_segment *segment, const kp_note *note)
{
    segment->item_count++;
    segment->notes_size += sizeof *note + note->size;
    segment->blobs_size += note->blob_size;
}

void kp_append_trailer(kp_buffer *notes)
{
    trailer end = {notes->size, kp_digest_of(kp_buffer_text(notes), notes->size)};
    memcpy(end.mark, MARK, sizeof end.mark);
    kp_append(notes, &end, sizeof end);
}

/* A file that is still being written may end in a blob that looks like a segment. */
static bool account_for(kp_notes notes, uint64_t blobs_size)
{
    for (const kp_note *note; (note = kp_next_note(&notes)); blobs_size -= note->blob_size)
        if (note->blob_size > blobs_size)
            return false;
    return blobs_size == 0 && notes.size == 0;
}

static bool read_notes(const kp_input *input, kp_arena *arena, kp_notes *notes, kp_diag *diag)
{
    trailer end;
    uint64_t size = input->stamp.size - sizeof end;
    if (input->stamp.size < sizeof end || !kp_input_read_at(input, size, &end, sizeof end, diag) ||
        memcmp(end.mark, MARK, sizeof end.mark) != 0 || end.notes_size > size)
        return false;
    unsigned char *bytes = kp_arena_bytes(arena, (size_t)end.notes_size);
    *notes = (kp_notes){bytes, (size_t)end.notes_size};
    return kp_input_read_at(input, size - notes->size, bytes, notes->size, diag) &&
           kp_same_digest(kp_digest_of(bytes, notes->size), end.digest) &&
           account_for(*notes, size - notes->size);
}

bool kp_read_notes(const kp_segment *segment, kp_arena *arena, kp_notes *notes)
{
    kp_diag ignored = {0};
    kp_input input;
    *notes = (kp_notes){0};
    bool ok = kp_input_open(&input, segment->path, &ignored) &&
              read_notes(&input, arena, notes, &ignored);
    kp_input_close(&input);
    kp_diag_free(&ignored);
    return ok;
}

void kp_append_journal_record(kp_buffer *record, const kp_buffer *notes)
{
    record_head head = {notes->size, kp_hash(notes->data, notes->size)};
    kp_append(record, &head, sizeof head);
    kp_append(record, notes->data, notes->size);
}

/* Turns the records at the end of `buffer` into their notes. Returns the size of the whole ones. */
static size_t unwrap_records(kp_buffer *buffer, size_t start)
{
    size_t from = start, to = start;
    for (record_head head; buffer->size - from >= sizeof head; to += (size_t)head.size) {
        memcpy(&head, buffer->data + from, sizeof head);
        const char *notes = buffer->data + from + sizeof head;
        if (head.size > buffer->size - from - sizeof head ||
            kp_hash(notes, (size_t)head.size) != head.hash)
            break;
        memmove(buffer->data + to, notes, (size_t)head.size);
        from += sizeof head + (size_t)head.size;
    }
    kp_truncate(buffer, to);
    return from - start;
}

bool kp_read_journal(const kp_segment *segment, uint64_t *offset, kp_buffer *notes)
{
    kp_diag ignored = {0};
    kp_input input;
    size_t start = notes->size;
    bool ok = kp_input_open(&input, segment->journal_path, &ignored) && input.stamp.size >= *offset;
    size_t size = ok ? (size_t)(input.stamp.size - *offset) : 0;
    ok = ok && kp_input_read_at(&input, *offset, kp_extend(notes, size), size, &ignored);
    if (ok)
        *offset += unwrap_records(notes, start);
    else
        kp_truncate(notes, start);
    kp_input_close(&input);
    kp_diag_free(&ignored);
    return ok;
}

uint32_t kp_check_blob(uint32_t so_far, const void *bytes, size_t size)
{
    return size ? libdeflate_crc32(so_far, bytes, size) : so_far;
}

uint32_t kp_join_checks(uint32_t first, uint32_t second, size_t second_size)
{
    return first ? (uint32_t)crc32_combine(first, second, (z_off_t)second_size) : second;
}
