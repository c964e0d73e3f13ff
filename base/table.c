#include "base/table.h"

#include "base/hash.h"

#include <string.h>

struct kp_table_slot {
    uint64_t key;
    uint32_t successor; /* of the value, so that a free slot has 0 and gives KP_NONE */
} __attribute__((packed, aligned(4)));

/* Where the search for a key starts. */
static size_t first_probe(const kp_table *table, uint64_t key)
{
    return (size_t)(((key ^ key >> 32) * 0x9e3779b97f4a7c15U) >> 32) & (table->capacity - 1);
}

static struct kp_table_slot *slot_for(const kp_table *table, uint64_t key)
{
    size_t mask = table->capacity - 1, at = first_probe(table, key);
    while (table->slots[at].successor && table->slots[at].key != key)
        at = (at + 1) & mask;
    return &table->slots[at];
}

void kp_table_reserve(kp_table *table, size_t count)
{
    kp_table old = *table;
    while (count * 10 > table->capacity * 7)
        table->capacity = table->capacity ? table->capacity * 2 : 16;
    if (table->capacity == old.capacity)
        return;
    table->slots = kp_alloc(table->capacity, sizeof *table->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].successor)
            *slot_for(table, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

uint32_t kp_table_get(const kp_table *table, uint64_t key)
{
    if (!table->slots)
        return KP_NONE;
    const struct kp_table_slot *slot = slot_for(table, key);
    return slot->successor - 1;
}

static struct kp_table_slot *take_slot(kp_table *table, uint64_t key, uint32_t value)
{
    kp_table_reserve(table, table->count + 1);
    struct kp_table_slot *slot = slot_for(table, key);
    if (!slot->successor) {
        *slot = (struct kp_table_slot){key, value + 1};
        table->count++;
    }
    return slot;
}

uint32_t kp_table_add(kp_table *table, uint64_t key, uint32_t value)
{
    return take_slot(table, key, value)->successor - 1;
}

void kp_table_set(kp_table *table, uint64_t key, uint32_t value)
{
    take_slot(table, key, value)->successor = value + 1;
}

/* A search stops at a free slot, so each later key whose search passes the gap moves into it. */
void kp_table_remove(kp_table *table, uint64_t key)
{
    if (kp_table_get(table, key) == KP_NONE)
        return;
    size_t mask = table->capacity - 1, gap = (size_t)(slot_for(table, key) - table->slots);
    for (size_t at = (gap + 1) & mask; table->slots[at].successor; at = (at + 1) & mask) {
        if (((at - first_probe(table, table->slots[at].key)) & mask) >= ((at - gap) & mask)) {
            table->slots[gap] = table->slots[at];
            gap = at;
        }
    }
    table->slots[gap] = (struct kp_table_slot){0};
    table->count--;
}

void kp_table_free(kp_table *table)
{
    free(table->slots);
    *table = (kp_table){0};
}

/* Strings with one hash take successive keys; `*key` ends as the string's, or the first free. */
static uint32_t seek(const kp_pool *pool, const char *text, size_t length, uint64_t *key)
{
    for (*key = kp_hash(text, length);; ++*key) {
        uint32_t index = kp_table_get(&pool->by_hash, *key);
        if (index == KP_NONE)
            return index;
        const char *held = pool->strings.items[index];
        if (memchr(held, '\0', length + 1) == held + length && memcmp(held, text, length) == 0)
            return index;
    }
}

uint32_t kp_pool_find(const kp_pool *pool, const char *text, size_t length)
{
    uint64_t key;
    return seek(pool, text, length, &key);
}

uint32_t kp_pool_add(kp_pool *pool, const char *text, size_t length)
{
    uint64_t key;
    uint32_t index = seek(pool, text, length, &key);
    if (index != KP_NONE)
        return index;
    KP_PUSH(&pool->strings, kp_arena_slice(&pool->arena, text, length));
    return kp_table_add(&pool->by_hash, key, (uint32_t)pool->strings.count - 1);
}

void kp_pool_free(kp_pool *pool)
{
    kp_arena_free(&pool->arena);
    free(pool->strings.items);
    kp_table_free(&pool->by_hash);
    *pool = (kp_pool){0};
}
