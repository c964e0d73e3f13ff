/* Hash tables from a number or a string to a dense index. A zeroed table is empty. No value may be
 * KP_NONE. */
#pragma once

#include "base/arena.h"

typedef struct kp_table {
    struct kp_table_slot *slots;
    size_t count, capacity;
} kp_table;

/* KP_NONE when absent. */
uint32_t kp_table_get(const kp_table *table, uint64_t key);

/* Stores `value` unless the key has one. Returns the key's value either way. */
uint32_t kp_table_add(kp_table *table, uint64_t key, uint32_t value);

/* Stores `value` in place of any that the key has. */
void kp_table_set(kp_table *table, uint64_t key, uint32_t value);

/* Does nothing when the key is absent. The slot is free for the next key at once. */
void kp_table_remove(kp_table *table, uint64_t key);

/* Makes room for that many keys in all. */
void kp_table_reserve(kp_table *table, size_t count);
void kp_table_free(kp_table *table);

/* Distinct strings, numbered from 0 in the order first seen. */
typedef struct kp_pool {
    kp_arena arena;
    kp_strings strings;
    kp_table by_hash;
} kp_pool;

/* `text` holds no NUL and need not end in one. kp_pool_find gives KP_NONE when it is absent. */
uint32_t kp_pool_add(kp_pool *pool, const char *text, size_t length);
uint32_t kp_pool_find(const kp_pool *pool, const char *text, size_t length);
void kp_pool_free(kp_pool *pool);
