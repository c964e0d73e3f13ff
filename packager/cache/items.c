#include "packager/cache/items.h"

#include <string.h>

/* A slot holds 32 bits of the key's hash above the item's number plus one. A free slot is 0. */
typedef struct kp_key_table {
    struct kp_key_table *outgrown; /* another thread may still be reading it */
    size_t capacity;
    _Atomic uint64_t slots[];
} key_table;

static key_table *new_table(size_t capacity, key_table *outgrown)
{
    key_table *table = kp_alloc(1, sizeof *table + capacity * sizeof *table->slots);
    table->outgrown = outgrown;
    table->capacity = capacity;
    return table;
}

void kp_init_items(kp_items *items)
{
    *items = (kp_items){.pages = kp_alloc(UINT32_MAX / KP_ITEMS_IN_PAGE + 1, sizeof(void *)),
                        .table = new_table(16, NULL)};
}

void kp_trim_items(kp_items *items)
{
    key_table *table = items->table;
    while (table->outgrown) {
        key_table *old = table->outgrown;
        table->outgrown = old->outgrown;
        free(old);
    }
}

void kp_free_items(kp_items *items)
{
    kp_trim_items(items);
    free(items->table);
    for (size_t page = 0; page * KP_ITEMS_IN_PAGE < items->count; page++)
        free(items->pages[page]);
    free((void *)items->pages);
    kp_arena_free(&items->notes);
}

static uint64_t hash_of(uint64_t key_low)
{
    return (key_low ^ key_low >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
}

/* Returns the key's item, and the place of its slot or of the free slot where it belongs. */
static uint32_t seek(const kp_items *items, const key_table *table, uint64_t key_low, size_t *at)
{
    uint64_t hash = hash_of(key_low);
    size_t mask = table->capacity - 1;
    for (*at = hash & mask;; *at = (*at + 1) & mask) {
        uint64_t slot = atomic_load_explicit(&table->slots[*at], memory_order_acquire);
        uint32_t item = (uint32_t)slot - 1;
        if (!slot || (slot >> 32 == hash && kp_item_at(items, item)->note->key_low == key_low))
            return item;
    }
}

uint32_t kp_find_item(const kp_items *items, uint64_t key_low)
{
    size_t at;
    return seek(items, items->table, key_low, &at);
}

void kp_reserve_items(kp_items *items, size_t more)
{
    key_table *old = items->table;
    size_t capacity = old->capacity;
    while ((items->key_count + more) * 10 > capacity * 7)
        capacity *= 2;
    if (capacity == old->capacity)
        return;
    key_table *table = new_table(capacity, old);
    for (size_t i = 0; i < old->capacity; i++) {
        uint64_t slot = old->slots[i];
        if (!slot)
            continue;
        size_t at = slot >> 32 & (capacity - 1);
        while (table->slots[at])
            at = (at + 1) & (capacity - 1);
        atomic_store_explicit(&table->slots[at], slot, memory_order_relaxed);
    }
    items->table = table;
}

static size_t stored_size(const kp_cache_item *item)
{
    const kp_note *note = item->note;
    return sizeof *note + note->size + (item->segment->path ? 0 : (size_t)note->blob_size);
}

static uint64_t memory_of(const kp_cache_item *item)
{
    return stored_size(item) + sizeof *item + 2 * sizeof(uint64_t);
}

uint32_t kp_enter_item(kp_items *items, const kp_note *note, kp_segment *segment, uint64_t offset)
{
    uint32_t number = items->count++;
    if (number % KP_ITEMS_IN_PAGE == 0)
        items->pages[number / KP_ITEMS_IN_PAGE] = kp_alloc(KP_ITEMS_IN_PAGE, sizeof(kp_cache_item));
    kp_cache_item *item = kp_item_at(items, number);
    *item = (kp_cache_item){note, segment, (uint32_t)offset};
    items->memory += memory_of(item);
    segment->memory += memory_of(item);
    if (note->blob_size && !items->has_blobs)
        items->has_blobs = true;

    kp_reserve_items(items, 1);
    key_table *table = items->table;
    size_t at;
    uint32_t replaced = seek(items, table, note->key_low, &at);
    if (replaced == KP_NONE)
        items->key_count++;
    else
        items->unwanted_memory += (int64_t)memory_of(kp_item_at(items, replaced));
    atomic_store_explicit(&table->slots[at], hash_of(note->key_low) << 32 | (number + 1),
                          memory_order_release);
    return number;
}

void kp_set_retired(kp_items *items, kp_cache_item *item, bool is_retired)
{
    if (item->is_retired != is_retired &&
        atomic_exchange(&item->is_retired, is_retired) != is_retired)
        items->unwanted_memory += (is_retired ? 1 : -1) * (int64_t)memory_of(item);
}

void kp_move_item(kp_cache_item *item, kp_segment *segment, uint64_t offset)
{
    item->segment->memory -= memory_of(item);
    item->segment = segment;
    item->offset = (uint32_t)offset;
    segment->memory += memory_of(item);
}

void kp_compact_items(kp_items *items)
{
    kp_items old = *items;
    kp_init_items(items);
    for (uint32_t i = 0; i < old.count; i++) {
        const kp_cache_item *item = kp_item_at(&old, i);
        item->segment->memory -= memory_of(item);
        if (item->is_retired || item->segment->is_gone ||
            kp_find_item(&old, item->note->key_low) != i)
            continue;
        size_t size = stored_size(item);
        const kp_note *note = memcpy(kp_arena_bytes(&items->notes, size), item->note, size);
        kp_enter_item(items, note, item->segment, item->offset);
    }
    kp_free_items(&old);
    kp_trim_items(items);
}
