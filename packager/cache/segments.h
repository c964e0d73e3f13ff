/* The cache's files, each written once and then only read or removed:
 *
 *     blobs     one after another, in the order of their notes
 *     notes     each a head, then its bytes
 *     trailer   the notes' size and digest, and a mark
 *
 * A file without a good trailer is still being written, or else is rubbish. */
#pragma once

#include "base/files.h"
#include "base/lock.h"
#include "base/output.h"
#include "base/table.h"
#include "packager/cache/cache.h"

enum {
    KP_HEAD_KEY = 0,
    KP_HEAD_BLOB_SIZE = 16,
    KP_HEAD_BLOB_CHECK = 24, /* CRC-32 */
    KP_HEAD_NOTE_SIZE = 28,
    KP_HEAD_SIZE = 32
};

typedef struct kp_segment {
    const char *path;
    uint64_t number; /* later ones are higher */
    uint64_t size;
    int64_t used_at;
    uint32_t first_item, item_count;
    bool is_used, is_gone, has_unread_notes;
} kp_segment;

typedef struct kp_cache_item {
    const unsigned char *head;
    uint64_t offset; /* of its blob */
    uint32_t segment;
} kp_cache_item;

struct kp_cache {
    const char *folder;
    void (*before_waiting)(void);
    KP_ARRAY(kp_segment) segments;
    KP_ARRAY(kp_cache_item) items;
    kp_table item_by_key, segment_by_number;
    uint64_t last_number;
    bool has_blobs;
    kp_arena arena;

    bool is_claimed;
    kp_lock lock;

    /* The last of `segments`, while it is being written. */
    bool is_writing, has_failed;
    kp_output output;
    kp_buffer pending;            /* follows the `flushed` bytes in the file */
    uint64_t flushed, blob_start; /* the blob in hand runs from there to the end of `pending` */
    uint32_t blob_check;
    kp_buffer left_notes; /* by kp_cache_leave, with their heads */
};

/* Takes in the files that are new to it. With the turn, it also removes rubbish. */
void kp_load_segments(kp_cache *cache);

/* Enters an item of the last segment. */
uint32_t kp_enter_item(kp_cache *cache, const unsigned char *head, uint64_t offset);

/* Adds a segment with no items, whose file may not exist yet. */
kp_segment *kp_enter_segment(kp_cache *cache, uint64_t number);

/* Appends the trailer to a file's notes. */
void kp_append_trailer(kp_buffer *notes);

void kp_remove_segment(kp_segment *segment);

/* Finishes the file that is being written, if there is one. */
bool kp_end_segment(kp_cache *cache, kp_diag *diag);
