#include "base/memory.h"

#include <malloc.h>
#include <string.h>

/* Windows gives large pages only to programs with a special privilege. */
void *kp_prefer_huge_pages(void *memory, size_t size)
{
    (void)size;
    return memory;
}

void kp_return_free_memory(void)
{
    _heapmin();
}

typedef int comparison(const void *, const void *);

/* Merges the sorted runs before and after `middle`. */
static void merge(char *start, char *middle, const char *end, size_t size, comparison *compare,
                  char *spare)
{
    if (compare(middle - size, middle) <= 0)
        return;
    const char *left = spare, *left_end = spare + (middle - start), *right = middle;
    memcpy(spare, start, (size_t)(middle - start));
    for (char *out = start; left < left_end; out += size) {
        const char **next = right < end && compare(left, right) > 0 ? &right : &left;
        memcpy(out, *next, size);
        *next += size;
    }
}

/* Windows' qsort reorders equal items, which would change messages and packs. */
void kp_sort(void *items, size_t count, size_t size, comparison *compare)
{
    if (count < 2)
        return;
    char *bytes = items, *spare = kp_alloc(count, size);
    for (size_t run = 1; run < count; run *= 2) {
        for (size_t first = 0; first + run < count; first += 2 * run) {
            size_t end = first + 2 * run < count ? first + 2 * run : count;
            merge(bytes + first * size, bytes + (first + run) * size, bytes + end * size, size,
                  compare, spare);
        }
    }
    free(spare);
}
