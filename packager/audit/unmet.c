/* References to what a pack does not hold, each listed once with the SKUs that have it. */
#include "packager/audit/steps.h"

#include <string.h>

static void add_reference(kp_findings *f, kp_unmet_references *list, const kp_plan *plan,
                          const kp_gap *gap)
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
        KP_PUSH(list,
                (kp_unmet_reference){gap->name ? kp_arena_string(&f->arena, gap->name) : written,
                                     written, gap->from, place});
    }
    kp_note_sku(&list->items[index].skus, plan);
}

void kp_gather_unmet(kp_findings *f, const kp_plan *plan, const kp_plan_facts *facts)
{
    kp_unmet_references *lists[] = {[KP_GAP_MISSING] = &f->missing,
                                    [KP_GAP_WAIVED] = &f->waived,
                                    [KP_GAP_BARRED] = &f->barred,
                                    [KP_GAP_OMITTED] = &f->holes};
    KP_EACH (gap, &plan->gaps)
        add_reference(f, lists[gap->kind], plan, gap);
    KP_EACH (gap, &facts->weak_gaps)
        add_reference(f, &f->weak_missing, plan, gap);
}

static int compare_references(const void *left, const void *right)
{
    const kp_unmet_reference *a = left, *b = right;
    int orders[] = {strcmp(a->name, b->name), KP_ORDER(a->from, b->from),
                    KP_ORDER(a->place.line, b->place.line), strcmp(a->written, b->written)};
    for (size_t i = 0; i < KP_COUNT(orders); i++)
        if (orders[i])
            return orders[i];
    return strcmp(a->place.file ? a->place.file : "", b->place.file ? b->place.file : "");
}

void kp_sort_unmet(kp_findings *f)
{
    KP_SORT(&f->missing, compare_references);
    KP_SORT(&f->weak_missing, compare_references);
    KP_SORT(&f->barred, compare_references);
    KP_SORT(&f->holes, compare_references);
    KP_SORT(&f->waived, compare_references);
}
