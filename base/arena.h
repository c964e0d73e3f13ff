/* Many allocations with one lifetime. A zeroed arena is ready; one thread uses it at a time. */
#pragma once

#include "base/memory.h"

typedef struct kp_arena {
    struct kp_arena_chunk *newest;
    size_t used; /* bytes of the newest chunk */
} kp_arena;

/* Zeroed and aligned for any type. */
void *kp_arena_alloc(kp_arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *kp_arena_copy(kp_arena *arena, const void *items, size_t count, size_t size);

/* Zeroed, and not aligned. */
unsigned char *kp_arena_bytes(kp_arena *arena, size_t size) __attribute__((returns_nonnull));

/* These end their result with a NUL. */
char *kp_arena_slice(kp_arena *arena, const char *text, size_t length);
char *kp_arena_string(kp_arena *arena, const char *text);
char *kp_arena_join(kp_arena *arena, const char *start, size_t length, const char *rest);
char *kp_arena_format(kp_arena *arena, const char *format, ...) KP_PRINTF(2, 3);

/* A few indices in an arena. It is smaller than kp_indices, for where every asset has one. */
typedef struct kp_few_indices {
    uint32_t *items;
    uint32_t count, capacity;
} kp_few_indices;

void kp_arena_push(kp_arena *arena, kp_few_indices *list, uint32_t index);

/* Leaves the arena empty and ready. */
void kp_arena_free(kp_arena *arena);

/* Moves a finished KP_ARRAY into the arena. It must not be pushed to or freed afterwards. */
#define KP_SETTLE(arena, array)                                                                    \
    do {                                                                                           \
        void *heap_items = (array)->items;                                                         \
        (array)->items =                                                                           \
            kp_arena_copy(arena, heap_items, (array)->count, sizeof(__typeof__(*(array)->items))); \
        (array)->capacity = 0;                                                                     \
        free(heap_items);                                                                          \
    } while (0)
