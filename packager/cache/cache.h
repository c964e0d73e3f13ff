/* Results kept by a digest of all that went into them. An item is a short note, which is in memory,
 * and perhaps a blob, which stays on the disk. Many processes may share one cache: all read at
 * once, and they take turns to add.
 *
 * Nothing read from the disk is believed without its checksum. What fails is thrown away. */
#pragma once

#include "base/diag.h"
#include "base/hash.h"

#define KP_CACHE_VARIABLE "KEAPACK_CACHE"
#define KP_CACHE_LIMIT_VARIABLE "KEAPACK_CACHE_LIMIT"
#define KP_DEFAULT_CACHE_LIMIT UINT64_C(20000000000)

typedef struct kp_cache kp_cache;

typedef struct kp_cached {
    const unsigned char *note; /* lives as long as the cache */
    size_t note_size;
    uint64_t blob_size;
} kp_cached;

/* The folder need not exist. `before_waiting` may be NULL. */
kp_cache *kp_open_cache(const char *folder, void (*before_waiting)(void));

/* Keeps what was added, as far as it can. */
void kp_close_cache(kp_cache *cache);

/* The newest item with that key, or KP_NONE. Items keep their numbers. */
uint32_t kp_cache_find(kp_cache *cache, kp_digest key);
kp_cached kp_cache_at(const kp_cache *cache, uint32_t item);

/* False for KP_NONE, and for an item whose blob is known to be gone. */
bool kp_cache_holds(const kp_cache *cache, uint32_t item);
bool kp_cache_has_blobs(const kp_cache *cache);

/* Waits for the turn to add, then takes in what others added meanwhile: so claim before doing the
 * work, and look again. Claiming twice does nothing. */
bool kp_claim_cache(kp_cache *cache, kp_diag *diag);

/* Makes what was added visible to others, and ends the turn. */
bool kp_release_cache(kp_cache *cache, kp_diag *diag);

/* These need the turn. A new item's blob is all that was appended since the last item. */
bool kp_append_blob(kp_cache *cache, const void *bytes, size_t size, kp_diag *diag);
void kp_drop_blob(kp_cache *cache);
uint32_t kp_cache_add(kp_cache *cache, kp_digest key, const void *note, size_t size, kp_diag *diag);

/* Adds an item with no blob that this process will not look for, and so need not keep in memory. */
bool kp_cache_leave(kp_cache *cache, kp_digest key, const void *note, size_t size, kp_diag *diag);

/* Hands `take` the blobs of released items, one after another, in parts of any size. If one proves
 * to be damaged or gone, which may be after its bytes were handed over, that is false with no
 * error. All the bad ones among `items` are then forgotten, so that they can be made again. Only
 * with one job may `take` add to the cache. */
typedef bool kp_blob_taker(void *context, const void *bytes, size_t size, kp_diag *diag);
bool kp_stream_blobs(kp_cache *cache, const kp_indices *items, unsigned jobs, kp_blob_taker *take,
                     void *context, kp_diag *diag);

typedef struct kp_cache_usage {
    uint64_t bytes, files, items;
} kp_cache_usage;

kp_cache_usage kp_measure_cache(const kp_cache *cache);

bool kp_cache_needs_pruning(const kp_cache *cache, uint64_t limit);

/* Joins small files, then removes those used longest ago until `limit` bytes are left. Takes and
 * ends a turn. Items found earlier may be gone afterwards. */
bool kp_prune_cache(kp_cache *cache, uint64_t limit, kp_diag *diag);
