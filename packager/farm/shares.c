/* The costliest run goes first, each to the task that has least so far. Every cooker is shared out
 * by itself, since nothing tells how much slower one is than another. */
#include "packager/farm/shares.h"

typedef struct item {
    uint32_t cooker, run;
    uint64_t cost;
} item;

typedef struct load {
    uint64_t cost;
    size_t place;
} load;

static int compare_items(const void *left, const void *right)
{
    const item *a = left, *b = right;
    return a->cooker != b->cooker ? KP_ORDER(a->cooker, b->cooker) : KP_ORDER(b->cost, a->cost);
}

static bool is_less(load a, load b)
{
    return a.cost != b.cost ? a.cost < b.cost : a.place < b.place;
}

static void sink_first(load *heap, size_t count)
{
    load first = heap[0];
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_less(heap[child + 1], heap[child]);
        if (!is_less(heap[child], first))
            break;
        heap[at] = heap[child];
    }
    heap[at] = first;
}

uint32_t *kp_share_out(const kp_job *job, unsigned tasks)
{
    size_t count = job->runs.count;
    item *items = kp_alloc(count, sizeof *items);
    load *heap = kp_alloc(count, sizeof *heap);
    uint32_t *owners = kp_alloc(count, sizeof *owners);
    for (size_t i = 0; i < count; i++)
        items[i] = (item){job->runs.items[i].cooker, (uint32_t)i, job->runs.items[i].cost};
    kp_sort(items, count, sizeof *items, compare_items);
    for (size_t first = 0, end = 0; tasks > 1 && first < count; first = end) {
        size_t used = 0;
        for (; end < count && items[end].cooker == items[first].cooker; end++) {
            heap[end - first] = (load){0, end - first};
            used += used < tasks;
        }
        /* Counting on from `first` keeps cookers with few runs off the same few tasks. */
        for (size_t i = first; i < end; i++) {
            owners[items[i].run] = (uint32_t)((first + heap[0].place) % tasks);
            heap[0].cost += items[i].cost;
            sink_first(heap, used);
        }
    }
    free(items);
    free(heap);
    return owners;
}
