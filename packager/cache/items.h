/* The items that are in memory, by number and by key. One thread at a time may enter items, while
 * any number look them up with no lock: nothing moves or is freed until kp_compact_items. */
#pragma once

#include "packager/cache/segments.h"

typedef struct kp_cache_item {
    const kp_note *note; /* the blob follows it, if the segment has no file */
    kp_segment *segment;
    uint32_t offset; /* of the blob, which never starts beyond the size of a full segment */
    atomic_bool is_retired;
} kp_cache_item;

enum { KP_ITEMS_IN_PAGE = 1 << 16 };

typedef struct kp_items {
    kp_cache_item **pages;
    uint32_t count, key_count;
    struct kp_key_table *_Atomic table;
    kp_arena notes;
    uint64_t memory;
    _Atomic int64_t unwanted_memory; /* an item that is unwanted for two reasons counts twice */
    atomic_bool has_blobs;
} kp_items;

void kp_init_items(kp_items *items);
void kp_free_items(kp_items *items);

static inline kp_cache_item *kp_item_at(const kp_items *items, uint32_t item)
{
    return &items->pages[item / KP_ITEMS_IN_PAGE][item % KP_ITEMS_IN_PAGE];
}

/* The item entered last with that half of a key, or KP_NONE. */
uint32_t kp_find_item(const kp_items *items, uint64_t key_low);

/* Makes room for that many more keys. */
void kp_reserve_items(kp_items *items, size_t more);

/* `note` must be in the `notes` arena. */
uint32_t kp_enter_item(kp_items *items, const kp_note *note, kp_segment *segment, uint64_t offset);

void kp_set_retired(kp_items *items, kp_cache_item *item, bool is_retired);

/* The rest need all other threads to have stopped. */

void kp_move_item(kp_cache_item *item, kp_segment *segment, uint64_t offset);

/* Frees the tables that have been outgrown. */
void kp_trim_items(kp_items *items);

/* Drops the retired, replaced and gone items, and numbers the others afresh. */
void kp_compact_items(kp_items *items);
