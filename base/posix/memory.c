#include "base/memory.h"

#include <malloc.h>
#include <sys/mman.h>

enum { PAGE = 4096, HUGE_PAGE = 2 << 20 };

/* With small pages, a fifth of the time spent on a large array goes to address translation. */
void *kp_prefer_huge_pages(void *memory, size_t size)
{
    size_t before = (uintptr_t)memory % PAGE;
    if (size >= HUGE_PAGE)
        madvise((char *)memory - before, size + before, MADV_HUGEPAGE);
    return memory;
}

void kp_return_free_memory(void)
{
    malloc_trim(0);
}

void kp_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, size, compare);
}
