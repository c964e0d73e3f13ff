#include "packager/scan/candidates.h"

#include "packager/scan/resolve.h"

/* A file that was read only as a candidate. */
typedef struct candidate {
    kp_indices references; /* those written in it */
    bool is_taken;
} candidate;

typedef struct choice {
    kp_table by_asset;
    candidate *candidates;
    kp_indices kept;
} choice;

static candidate *candidate_of(const choice *c, uint32_t asset)
{
    uint32_t index = kp_table_get(&c->by_asset, asset);
    return index == KP_NONE ? NULL : &c->candidates[index];
}

static void sort_references(choice *c, const kp_catalog *catalog, const kp_scan *scan)
{
    for (uint32_t i = 0; i < scan->candidates.count; i++)
        kp_table_add(&c->by_asset, scan->candidates.items[i], i);
    KP_EACH (opened, &scan->opened)
        kp_table_remove(&c->by_asset, *opened);
    for (uint32_t i = 0; i < scan->references.count; i++) {
        const char *within = scan->references.items[i].within;
        candidate *owner = within ? candidate_of(c, kp_find_asset(catalog, within)) : NULL;
        kp_indices *list = owner ? &owner->references : &c->kept;
        KP_PUSH(list, i);
    }
}

void kp_choose_candidates(const kp_catalog *catalog, const uint8_t *bars, uint32_t asset,
                          kp_scan *scan)
{
    if (!scan->candidates.count)
        return;
    choice c = {.candidates = kp_alloc(scan->candidates.count, sizeof *c.candidates)};
    sort_references(&c, catalog, scan);
    for (size_t i = 0; i < c.kept.count; i++) {
        const kp_reference *reference = &scan->references.items[c.kept.items[i]];
        if (reference->kind != KP_NEEDS)
            continue;
        uint32_t target = kp_resolve_allowed(catalog, bars, asset, reference, &scan->arena).asset;
        candidate *taken = candidate_of(&c, target);
        if (!taken || taken->is_taken)
            continue;
        taken->is_taken = true;
        KP_EACH (index, &taken->references)
            KP_PUSH(&c.kept, *index);
    }
    KP_SORT(&c.kept, kp_compare_indices);
    scan->references.count = c.kept.count;
    for (size_t i = 0; i < c.kept.count; i++)
        scan->references.items[i] = scan->references.items[c.kept.items[i]];
    for (size_t i = 0; i < scan->candidates.count; i++)
        free(c.candidates[i].references.items);
    free(c.candidates);
    free(c.kept.items);
    kp_table_free(&c.by_asset);
}
