/* References to what a pack does not hold, each listed once with the SKUs that have it. */
#include "packager/audit/steps.h"

#include <string.h>

static void add_end(kp_findings *f, kp_loose_ends *list, const kp_plan *plan, const kp_gap *gap)
{
    kp_place place = gap->from == KP_NONE && gap->root.keep ? gap->root.keep->place : gap->place;
    uint64_t numbers[] = {gap->kind, list == &f->weak_missing, gap->from, place.line};
    kp_digest key = kp_digest_of(numbers, sizeof numbers);
    kp_digest_add_string(&key, gap->written);
    kp_digest_add_string(&key, place.file ? place.file : "");
    uint32_t index = kp_table_add(&f->seen, key.low, (uint32_t)list->count);
    if (index == list->count) {
        const char *written = kp_arena_string(&f->arena, gap->written);
        place.file = place.file ? kp_arena_string(&f->arena, place.file) : NULL;
        KP_PUSH(list, (kp_loose_end){gap->name ? kp_arena_string(&f->arena, gap->name) : written,
                                     written, gap->from, place});
    }
    kp_note_sku(&list->items[index].skus, plan);
}

void kp_gather_loose_ends(kp_findings *f, const kp_plan *plan)
{
    kp_loose_ends *lists[] = {[KP_GAP_MISSING] = &f->missing,
                              [KP_GAP_WAIVED] = &f->waived,
                              [KP_GAP_BARRED] = &f->barred,
                              [KP_GAP_OMITTED] = &f->holes};
    KP_EACH (gap, &plan->gaps)
        add_end(f, lists[gap->kind], plan, gap);
    KP_EACH (gap, &plan->weak_gaps)
        add_end(f, &f->weak_missing, plan, gap);
}

static int compare_ends(const void *left, const void *right)
{
    const kp_loose_end *a = left, *b = right;
    int orders[] = {strcmp(a->name, b->name), KP_ORDER(a->from, b->from),
                    KP_ORDER(a->place.line, b->place.line), strcmp(a->written, b->written)};
    for (size_t i = 0; i < KP_COUNT(orders); i++)
        if (orders[i])
            return orders[i];
    return strcmp(a->place.file ? a->place.file : "", b->place.file ? b->place.file : "");
}

void kp_sort_loose_ends(kp_findings *f)
{
    KP_SORT(&f->missing, compare_ends);
    KP_SORT(&f->weak_missing, compare_ends);
    KP_SORT(&f->barred, compare_ends);
    KP_SORT(&f->holes, compare_ends);
    KP_SORT(&f->waived, compare_ends);
}
