#include "packager/ship/patch.h"

#include "packager/diff/changes.h"

/* A player who does not mount the patch's part must not go on seeing the old version. */
static bool hides(const kp_inventory *whole, const kp_change *change)
{
    return change->before && (!change->after || kp_stock_of(whole, change->after)->part);
}

void kp_narrow_to_patch(kp_inventory *whole, const kp_inventory *base, const kp_reader *reader,
                        kea_pack_kind kind)
{
    kp_changes changes = kp_find_changes(base, whole);
    kp_stacking stacking = {.kind = kind, .bases = kp_stack_bases(reader)};
    kp_pack_entry *entries = kp_arena_alloc(&whole->arena, changes.count, sizeof *entries);
    size_t count = 0;
    KP_EACH (change, &changes) {
        if (change->after)
            entries[count++] = *change->after;
        if (kind == KEA_PACK_PATCH && hides(whole, change))
            KP_PUSH(&stacking.removed, change->before->guid);
    }
    KP_SORT(&stacking.removed, kp_compare_guids);
    KP_SETTLE(&whole->arena, &stacking.removed);
    KP_SETTLE(&whole->arena, &stacking.bases);
    whole->contents.entries.items = entries;
    whole->contents.entries.count = count;
    whole->contents.stacking = stacking;
    free(changes.items);
}

void kp_list_taken_roots(kp_inventory *addon, const kp_plan *plan)
{
    kp_stacking *stacking = &addon->contents.stacking;
    bool *is_held = kp_alloc(plan->catalog->assets.count, sizeof *is_held);
    KP_EACH (entry, &addon->contents.entries)
        if (entry->asset < plan->catalog->assets.count)
            is_held[entry->asset] = true;
    KP_EACH (root, &plan->roots)
        if (!is_held[root->asset])
            KP_PUSH(&stacking->taken, plan->catalog->assets.items[root->asset].guid);
    KP_SORT_UNIQUE(&stacking->taken, kp_compare_guids);
    KP_SETTLE(&addon->arena, &stacking->taken);
    stacking->any_base = plan->sku->any_base;
    free(is_held);
}
