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

static void sort_references(choice *c, const kp_catalog *catalog, const kp_scan *scan)
{
    for (uint32_t i = 0; i < scan->candidates.count; i++)
        kp_table_add(&c->by_asset, scan->candidates.items[i], i);
    KP_EACH (opened, &scan->opened)
        kp_table_remove(&c->by_asset, *opened);
    for (uint32_t i = 0; i < scan->references.count; i++) {
        const char *within = scan->references.items[i].within;
        uint32_t owner =
            within ? kp_table_get(&c->by_asset, kp_find_asset(catalog, within)) : KP_NONE;
        kp_indices *list = owner == KP_NONE ? &c->kept : &c->candidates[owner].references;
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
        uint32_t taken = kp_table_get(&c.by_asset, target);
        if (taken == KP_NONE || c.candidates[taken].is_taken)
            continue;
        c.candidates[taken].is_taken = true;
        KP_EACH (index, &c.candidates[taken].references)
            KP_PUSH(&c.kept, *index);
    }
    KP_SORT(&c.kept, kp_compare_indices);
    scan->references.count = 0;
    KP_EACH (index, &c.kept)
        scan->references.items[scan->references.count++] = scan->references.items[*index];
    for (size_t i = 0; i < scan->candidates.count; i++)
        free(c.candidates[i].references.items);
    free(c.candidates);
    free(c.kept.items);
    kp_table_free(&c.by_asset);
}
