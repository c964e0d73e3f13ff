/* What the files behind cache.h share. Call these functions with the mutex held, or alone. */
#pragma once

#include "base/lock.h"
#include "base/output.h"
#include "base/threads.h"
#include "packager/cache/cache.h"
#include "packager/cache/items.h"

/* The bytes of the lock file. One is for pruning. A segment's writer holds the byte at its number,
 * so a file that is neither complete nor locked is rubbish. Subjects come above those. */
#define KP_PRUNING_BYTE 0
#define KP_FIRST_SUBJECT_BYTE (UINT64_C(1) << 61)

typedef KP_ARRAY(kp_segment *) kp_segments;

typedef struct kp_segment_writer {
    kp_segment *segment; /* NULL between files */
    kp_output file, journal;
    uint64_t flushed, journal_size;
    kp_buffer pending;     /* blobs that follow the `flushed` bytes in the file */
    kp_buffer unpublished; /* notes that follow those in the journal */

    /* What kp_append_blob has been given. */
    uint64_t appended;
    uint32_t appended_check;
    bool has_lost_appended;
} kp_segment_writer;

struct kp_cache {
    kp_arena arena;
    const char *folder, *lock_path;
    bool is_read_only;
    void (*before_waiting)(void);
    atomic_bool has_said_waiting;
    kp_progress progress;
    uint64_t generation;

    kp_mutex *mutex; /* for all below, except looking items up */
    kp_items items;
    kp_segments segments; /* in the folder, by number */
    kp_segments removed;  /* which items may still point to */
    kp_segment in_memory;
    uint64_t last_number;
    kp_stamp listed; /* of the folder; zero if it could change and keep its stamp */

    bool has_lock_file;
    kp_lock lock;
    kp_guids held; /* bytes of the lock file, once for each thread that holds one */
    kp_segment_writer writer;
};

/* folder.c */

/* Takes in the files that others have completed, and notices those that are gone. */
void kp_read_folder(kp_cache *cache);

/* The same, and also what others have published of the files that they are writing. */
void kp_read_published(kp_cache *cache);

bool kp_may_have_rubbish(const kp_cache *cache);

/* Needs the lock file. */
void kp_remove_rubbish(kp_cache *cache);

/* sharing.c */

/* Opens the lock file, unless it is open, and then removes rubbish. */
bool kp_open_cache_lock(kp_cache *cache, kp_diag *diag);
void kp_close_cache_lock(kp_cache *cache);

/* Locks a byte until the lock file is closed. Call it without the mutex. */
bool kp_wait_for_byte(kp_cache *cache, uint64_t byte, kp_diag *diag);

/* writer.c */

/* Opens a segment for writing, unless one is open. */
bool kp_begin_segment(kp_cache *cache, kp_diag *diag);

/* Adds an item to the open segment, but not to memory. `blob` is the part of its blob that was not
 * appended. The segment may be complete afterwards. */
bool kp_write_item(kp_cache *cache, const kp_note *head, const void *note, const void *blob,
                   kp_diag *diag);

/* Each of these does nothing if no segment is open. */
bool kp_flush_blobs(kp_cache *cache, kp_diag *diag);
bool kp_publish_notes(kp_cache *cache, kp_diag *diag);
bool kp_complete_segment(kp_cache *cache, kp_diag *diag);

/* prune.c */

bool kp_prune_cache(kp_cache *cache, uint64_t limit, kp_diag *diag);
