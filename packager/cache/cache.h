/* Results kept by a digest of all that went into them. An item is a short note, which is in memory,
 * and perhaps a blob, which stays on the disk. Many processes may share one cache, and many threads
 * one kp_cache: any thread may call a function unless its comment says otherwise.
 *
 * Nothing read from the disk is believed without its checksum. What fails is thrown away. */
#pragma once

#include "base/buffer.h"
#include "base/hash.h"
#include "base/progress.h"

#define KP_CACHE_VARIABLE "KEAPACK_CACHE"
#define KP_CACHE_LIMIT_VARIABLE "KEAPACK_CACHE_LIMIT"
#define KP_DEFAULT_CACHE_LIMIT UINT64_C(20000000000)

typedef struct kp_cache kp_cache;

/* The folder need not exist. A read-only cache changes and locks nothing there, and keeps what is
 * added in memory; so does one whose `folder` is NULL. `before_waiting` may be NULL. It is called
 * at most once in a request, by a thread that has waited half a second for another process. */
kp_cache *kp_open_cache(const char *folder, bool is_read_only, void (*before_waiting)(void));

/* Keeps what was added, as far as it can. */
void kp_close_cache(kp_cache *cache);

/* Finding. These take no lock. */

typedef struct kp_cached {
    const unsigned char *note; /* not aligned; valid until kp_cache_generation changes */
    size_t note_size;
    uint64_t blob_size;
} kp_cached;

/* The newest item with that key, or KP_NONE. Finding an item undoes kp_cache_retire. */
uint32_t kp_cache_find(kp_cache *cache, kp_digest key);
/* The same, but it does not count as a use, so the item grows no younger for pruning. */
uint32_t kp_cache_peek(kp_cache *cache, kp_digest key);
kp_cached kp_cache_at(const kp_cache *cache, uint32_t item);

/* False for KP_NONE, and for an item whose file is known to be gone. */
bool kp_cache_holds(const kp_cache *cache, uint32_t item);
bool kp_cache_has_blobs(const kp_cache *cache);

/* Sharing work. A subject is any number that processes agree on for a piece of work. */

/* Waits while another process works on the subject, then takes in what others have published: so
 * look the keys up again. Threads of one process do not wait for each other. A thread may hold one
 * subject at a time. After a failure it holds none. */
bool kp_begin_work(kp_cache *cache, uint64_t subject, kp_diag *diag);

/* The same, but where that would wait, this leaves `*has_begun` false. A process that puts such
 * subjects off until last works beside the others, rather than following behind them. */
bool kp_try_begin_work(kp_cache *cache, uint64_t subject, bool *has_begun, kp_diag *diag);

/* Publishes all that was added. It gives the subject up even if that fails. */
bool kp_end_work(kp_cache *cache, uint64_t subject, kp_diag *diag);

/* Makes cancelling end a wait, with an error. Call it alone. It lasts until the request ends. */
void kp_cache_watch_cancel(kp_cache *cache, kp_progress progress);

/* Adding. None of these needs kp_begin_work. A failed write loses the other items of its file. */

typedef struct kp_cache_entry {
    kp_digest key;
    const void *note;
    size_t note_size;
    const void *blob;
    size_t blob_size;
    uint32_t item; /* set by kp_cache_add */
} kp_cache_entry;

/* Makes room for that many more items at once, which spares the memory of growing step by step. */
void kp_expect_items(kp_cache *cache, size_t count);

/* The blobs are stored one after another, so that they can be read back together. */
bool kp_cache_add(kp_cache *cache, kp_cache_entry *entries, size_t count, kp_diag *diag);

/* For a blob too large for memory, while no other thread adds. What is appended becomes the start
 * of the blob of the next entry added, unless it is dropped. */
bool kp_append_blob(kp_cache *cache, const void *bytes, size_t size, kp_diag *diag);
void kp_drop_blob(kp_cache *cache);

/* Adds an item with no blob that this process will not look for, and so need not keep in memory. */
bool kp_cache_leave(kp_cache *cache, kp_digest key, const void *note, size_t size, kp_diag *diag);

/* Completes the file that is being written, so that its items outlast a kill. Items keep their
 * numbers, and an unfinished blob is dropped. The next item starts a new file. */
bool kp_save_cache(kp_cache *cache, kp_diag *diag);

/* Reading blobs. */

/* Hands `take` the items' blobs, one after another, in parts of any size. If one proves to be
 * damaged or gone, which may be after its bytes were handed over, that is false with no error. All
 * the bad ones among `items` are then forgotten, so that they can be made again. */
typedef bool kp_blob_taker(void *context, const void *bytes, size_t size, kp_diag *diag);
bool kp_stream_blobs(kp_cache *cache, const kp_indices *items, unsigned jobs, kp_blob_taker *take,
                     void *context, kp_diag *diag);

/* Appends the blob to `out`. False if it is damaged or gone; the item is then forgotten. */
bool kp_read_blob(kp_cache *cache, uint32_t item, kp_buffer *out);

/* Reads a blob in parts. Set the first two fields. */
typedef struct kp_blob_reader {
    kp_cache *cache;
    uint32_t item;
    uint32_t check;
    uint64_t checked; /* the blob's size, once all of it has been read in order and is sound */
} kp_blob_reader;

/* False if the blob is gone, or if this part ends it and it is damaged. It is then forgotten. */
bool kp_read_blob_part(kp_blob_reader *reader, uint64_t offset, void *bytes, size_t size);

/* Ending a request. */

/* Lets the item's memory go when a request ends. It stays on the disk, for other processes. */
void kp_cache_retire(kp_cache *cache, uint64_t key_low);

/* Call it alone. It saves the cache, removes what killed processes left, removes the files used
 * longest ago until `limit` bytes are left, and joins small files. Items may be gone afterwards.
 * Once half of the memory is for retired, replaced or gone items, it frees that. */
bool kp_finish_cache_request(kp_cache *cache, uint64_t limit, kp_diag *diag);

/* Changes exactly when kp_finish_cache_request makes item numbers and notes void. */
uint64_t kp_cache_generation(const kp_cache *cache);

typedef struct kp_cache_usage {
    uint64_t bytes, files, items; /* of the complete files */
    uint64_t memory;              /* roughly, in bytes */
} kp_cache_usage;

/* Call it alone. */
kp_cache_usage kp_measure_cache(const kp_cache *cache);
