/* The cache's files. A segment is written by one process, and then only read or removed:
 *
 *     blobs     one after another, in the order of their notes
 *     notes     each a head, then its bytes
 *     trailer   the notes' size and digest, and a mark
 *
 * Until it is complete, its writer publishes the notes in a journal beside it. That is a series of
 * records, each a size, a hash and some notes. Numbers are in the machine's own byte order. */
#pragma once

#include "base/files.h"
#include "base/hash.h"

#include <stdatomic.h>

typedef struct __attribute__((packed, may_alias)) kp_note {
    uint64_t key_low, key_high, blob_size;
    uint32_t blob_check; /* CRC-32 */
    uint32_t size;
    unsigned char bytes[];
} kp_note;

/* Whole notes, one after another. */
typedef struct kp_notes {
    const unsigned char *bytes;
    size_t size;
} kp_notes;

/* Takes the first note off `notes`. NULL at the end. */
const kp_note *kp_next_note(kp_notes *notes);

typedef struct kp_segment {
    char *path, *journal_path; /* NULL for the items that are only in memory */
    uint64_t number;           /* later ones are higher */
    uint64_t size;             /* once complete */
    int64_t used_at;
    uint64_t item_count, notes_size, blobs_size; /* as far as it has been read or written */
    uint64_t memory;                             /* that its items take */
    bool is_complete, has_journal;
    atomic_bool is_used, is_gone, is_being_written; /* the last: by this process */

    /* While another process writes it. */
    kp_stamp last_seen;
    uint64_t journal_seen, journal_read;
} kp_segment;

kp_segment *kp_new_segment(const char *folder, uint64_t number);
void kp_free_segment(kp_segment *segment);

/* False for a name that is not the cache's. */
bool kp_parse_segment_name(const char *leaf, uint64_t *number, bool *is_journal);

void kp_remove_segment(kp_segment *segment);
void kp_remove_journal(kp_segment *segment);

/* Counts one more note as part of the segment. */
void kp_count_note(kp_segment *segment, const kp_note *note);

void kp_append_trailer(kp_buffer *notes);

/* False unless the file is complete and its notes are undamaged. `notes->size` is what the arena
 * gave, even then. */
bool kp_read_notes(const kp_segment *segment, kp_arena *arena, kp_notes *notes);

void kp_append_journal_record(kp_buffer *record, const kp_buffer *notes);

/* Appends the notes of the whole records from `*offset` on, and moves it past them. False if the
 * journal cannot be read. */
bool kp_read_journal(const kp_segment *segment, uint64_t *offset, kp_buffer *notes);

uint32_t kp_check_blob(uint32_t so_far, const void *bytes, size_t size);

/* The checksum of two parts, from that of each. */
uint32_t kp_join_checks(uint32_t first, uint32_t second, size_t second_size);
