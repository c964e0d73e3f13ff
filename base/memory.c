#include "base/memory.h"

#include <string.h>

static void (*out_of_memory_handler)(void);

void kp_on_out_of_memory(void (*handler)(void))
{
    out_of_memory_handler = handler;
}

void kp_run_out_of_memory(void)
{
    if (out_of_memory_handler)
        out_of_memory_handler();
    abort();
}

static void *require(void *memory)
{
    if (!memory)
        kp_run_out_of_memory();
    return memory;
}

void *kp_alloc(size_t count, size_t size)
{
    return kp_prefer_huge_pages(require(calloc(count ? count : 1, size ? size : 1)), count * size);
}

void *kp_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    if (items && needed <= *capacity)
        return items;
    size_t wanted = *capacity < 4 ? 4 : *capacity * 2;
    *capacity = wanted > needed ? wanted : needed;
    if (*capacity > SIZE_MAX / size)
        kp_run_out_of_memory();
    return kp_prefer_huge_pages(require(realloc(items, *capacity * size)), *capacity * size);
}

size_t kp_sort_unique(void *items, size_t count, size_t size,
                      int (*compare)(const void *, const void *))
{
    kp_sort(items, count, size, compare);
    char *bytes = items;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || compare(bytes + (kept - 1) * size, bytes + i * size) != 0)
            memmove(bytes + kept++ * size, bytes + i * size, size);
    return kept;
}

int kp_compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

int kp_compare_indices(const void *a, const void *b)
{
    return KP_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

int kp_compare_guids(const void *a, const void *b)
{
    return KP_ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

bool kp_strings_have(const kp_strings *strings, const char *text)
{
    KP_EACH (string, strings)
        if (strcmp(*string, text) == 0)
            return true;
    return false;
}
