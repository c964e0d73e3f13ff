#include "packager/atlas/skyline.h"

#include <string.h>

/* A level stretch of the outline. */
typedef struct segment {
    uint32_t x, width, y;
} segment;
typedef KP_ARRAY(segment) outline;

static kp_rectangle transposed(kp_rectangle r)
{
    return (kp_rectangle){r.height, r.width, r.y, r.x, r.page};
}

static int tallest_first(const void *left, const void *right)
{
    const kp_rectangle *a = left, *b = right;
    if (a->height != b->height)
        return KP_ORDER(b->height, a->height);
    return a->width != b->width ? KP_ORDER(b->width, a->width) : KP_ORDER(a->page, b->page);
}

static void set_width(kp_supply *supply, uint32_t rank, uint32_t width)
{
    uint32_t *tree = supply->narrowest;
    for (size_t node = supply->leaves + rank; node && tree[node] != width; node /= 2) {
        tree[node] = width;
        width = tree[node ^ 1] < width ? tree[node ^ 1] : width;
    }
}

kp_supply kp_make_supply(const kp_rectangles *rectangles, bool is_transposed)
{
    kp_supply supply = {.ranks = kp_alloc(rectangles->count, sizeof *supply.ranks),
                        .leaves = 1,
                        .is_transposed = is_transposed};
    for (uint32_t i = 0; i < rectangles->count; i++) {
        kp_rectangle size = {rectangles->items[i].width, rectangles->items[i].height, .page = i};
        KP_PUSH(&supply.sorted, is_transposed ? transposed(size) : size);
    }
    KP_SORT(&supply.sorted, tallest_first);
    while (supply.leaves <= rectangles->count)
        supply.leaves *= 2;
    supply.narrowest = kp_alloc(2 * supply.leaves, sizeof *supply.narrowest);
    memset(supply.narrowest, 0xff, 2 * supply.leaves * sizeof *supply.narrowest);
    for (uint32_t rank = 0; rank < rectangles->count; rank++) {
        supply.ranks[supply.sorted.items[rank].page] = rank;
        set_width(&supply, rank, supply.sorted.items[rank].width);
    }
    return supply;
}

void kp_free_supply(kp_supply *supply)
{
    free(supply->sorted.items);
    free(supply->ranks);
    free(supply->narrowest);
}

void kp_remove_from_supply(kp_supply *supply, uint32_t number)
{
    set_width(supply, supply->ranks[number], KP_NONE);
}

/* The rank of the first that fits, or KP_NONE. */
static uint32_t find_fitting(const kp_supply *supply, uint32_t width, uint32_t height)
{
    size_t low = 0;
    for (size_t high = supply->sorted.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (supply->sorted.items[middle].height > height)
            low = middle + 1;
        else
            high = middle;
    }
    size_t node = supply->leaves + low;
    for (; supply->narrowest[node] > width; node++) {
        while (node % 2)
            node /= 2;
        if (!node)
            return KP_NONE;
    }
    while (node < supply->leaves)
        node = 2 * node + (supply->narrowest[2 * node] > width);
    return (uint32_t)(node - supply->leaves);
}

static size_t find_lowest(const outline *line)
{
    size_t lowest = 0;
    for (size_t i = 1; i < line->count; i++)
        if (line->items[i].y < line->items[lowest].y)
            lowest = i;
    return lowest;
}

static void join_if_level(outline *line, size_t at)
{
    segment *first = &line->items[at];
    if (at + 1 == line->count || first[0].y != first[1].y)
        return;
    first->width += first[1].width;
    line->count--;
    memmove(first + 1, first + 2, (line->count - at - 1) * sizeof *first);
}

/* Lifts the first `width` of a segment to `y`. */
static void lift(outline *line, size_t at, uint32_t width, uint32_t y)
{
    segment old = line->items[at];
    if (width < old.width) {
        KP_PUSH(line, old);
        memmove(line->items + at + 1, line->items + at, (line->count - at - 1) * sizeof old);
        line->items[at + 1] = (segment){old.x + width, old.width - width, old.y};
    }
    line->items[at] = (segment){old.x, width, y};
    join_if_level(line, at);
    if (at)
        join_if_level(line, at - 1);
}

static uint32_t lower_neighbor(const outline *line, size_t at)
{
    uint32_t left = at ? line->items[at - 1].y : UINT32_MAX;
    uint32_t right = at + 1 < line->count ? line->items[at + 1].y : UINT32_MAX;
    return left < right ? left : right;
}

void kp_try_page(kp_supply *supply, uint32_t across, uint32_t along, kp_rectangles *placed)
{
    outline line = {0};
    KP_PUSH(&line, (segment){0, across, 0});
    placed->count = 0;
    for (size_t at = 0; line.items[at].y < along; at = find_lowest(&line)) {
        segment gap = line.items[at];
        uint32_t rank = find_fitting(supply, gap.width, along - gap.y);
        if (rank == KP_NONE) {
            lift(&line, at, gap.width, lower_neighbor(&line, at));
            continue;
        }
        kp_rectangle next = supply->sorted.items[rank];
        KP_PUSH(placed, (kp_rectangle){next.width, next.height, gap.x, gap.y, next.page});
        set_width(supply, rank, KP_NONE);
        lift(&line, at, next.width, gap.y + next.height);
    }
    KP_EACH (one, placed) {
        set_width(supply, supply->ranks[one->page], one->width);
        *one = supply->is_transposed ? transposed(*one) : *one;
    }
    free(line.items);
}
