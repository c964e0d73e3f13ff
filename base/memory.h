/* Heap memory that cannot fail, and growable arrays. Release both with free(). */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define KP_COUNT(array) (sizeof(array) / sizeof *(array))

/* To MinGW's gcc, plain `printf` means Microsoft's, which keapack does not use. */
#ifdef __clang__
#define KP_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define KP_PRINTF(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#endif

/* "No such index", wherever things are numbered densely. */
#define KP_NONE UINT32_MAX

/* `handler` must not return. Without one, running out of memory aborts. */
void kp_on_out_of_memory(void (*handler)(void));

_Noreturn void kp_run_out_of_memory(void);

/* Zeroed, and never NULL. */
void *kp_alloc(size_t count, size_t size) __attribute__((returns_nonnull));

/* Returns `items`, moved if need be, with room for `needed` of them. */
void *kp_grow(void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

/* Tells the system that `memory` will be read all over. Returns `memory`. */
void *kp_prefer_huge_pages(void *memory, size_t size) __attribute__((returns_nonnull));

/* Gives the system what the heap holds unused, ahead of a peak. */
void kp_return_free_memory(void);

/* Keeps equal items in their order, as glibc's qsort does. An empty array needs no storage. */
void kp_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

/* A zeroed array is empty. */
#define KP_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define KP_PUSH(array, ...)                                                                        \
    do {                                                                                           \
        (array)->items = kp_grow((array)->items, &(array)->capacity, (array)->count + 1,           \
                                 sizeof(__typeof__(*(array)->items)));                             \
        (array)->items[(array)->count] = (__VA_ARGS__);                                            \
        (array)->count++;                                                                          \
    } while (0)

#define KP_SORT(array, compare)                                                                    \
    kp_sort((array)->items, (array)->count, sizeof(__typeof__(*(array)->items)), compare)

/* Declares `item`, a pointer to each element in turn. The array must not grow meanwhile. */
#define KP_EACH(item, array)                                                                       \
    for (__typeof__(*(array)->items) *item = (array)->items;                                       \
         (item) && (item) < (array)->items + (array)->count; (item)++)

/* -1, 0 or 1, for comparison functions. */
#define KP_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

typedef KP_ARRAY(const char *) kp_strings;
typedef KP_ARRAY(uint32_t) kp_indices;
typedef KP_ARRAY(uint64_t) kp_guids;

/* Comparison functions for the three arrays above. Strings compare byte by byte. */
int kp_compare_strings(const void *a, const void *b);
int kp_compare_indices(const void *a, const void *b);
int kp_compare_guids(const void *a, const void *b);

/* Sorts, drops repeats and returns the new count. */
size_t kp_sort_unique(void *items, size_t count, size_t size,
                      int (*compare)(const void *, const void *));

#define KP_SORT_UNIQUE(array, compare)                                                             \
    ((array)->count = kp_sort_unique((array)->items, (array)->count,                               \
                                     sizeof(__typeof__(*(array)->items)), compare))

bool kp_strings_have(const kp_strings *strings, const char *text);
