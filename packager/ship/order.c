#include "packager/ship/order.h"

#include "packager/action/receipt.h"

bool kp_check_traces_stay_out(const kp_catalog *catalog, kp_diag *diag)
{
    kp_table traces = {0};
    kp_stamp stamp;
    KP_EACH (sku, &catalog->project->skus)
        KP_EACH (file, &sku->order)
            if (kp_look(file->path, &stamp) == KP_FILE)
                kp_table_add(&traces, kp_hash(&stamp, sizeof stamp), 0);
    bool ok = true;
    for (size_t i = 0; ok && traces.count && i < catalog->assets.count; i++) {
        const kp_source *source = catalog->assets.items[i].source;
        if (kp_table_get(&traces, kp_hash(&source->stamp, sizeof stamp)) == KP_NONE)
            continue;
        kp_fail(diag, KP_IN(source->path),
                "this asset is a trace in `order`, so it may give barred assets away");
        ok = kp_cure(diag, "move it out of the asset folder, or add it to the project's `ignore`");
    }
    kp_table_free(&traces);
    return ok;
}

bool kp_read_order(kp_trace *trace, const kp_sku *sku, kp_diag *diag)
{
    bool ok = true;
    trace->takes_any_sku = true;
    KP_EACH (file, &sku->order) {
        if (kp_look(file->path, NULL) == KP_FILE) {
            ok &= kp_read_trace(trace, file->path, diag);
            continue;
        }
        kp_fail(diag, file->place, "there is no file '%s' for `order`", file->path);
        ok = kp_cure(diag, "name a play trace, by its path from the project's folder");
    }
    return ok;
}

bool kp_seal_order(const kp_sku *sku, kp_digest *seal)
{
    KP_EACH (file, &sku->order)
        if (!kp_seal_files(seal, &(kp_strings){&file->path, 1}))
            return false;
    return true;
}

typedef struct ranking {
    const kp_pack_entry *entries;
    kp_table by_guid;
    uint32_t *ranks;
    kp_indices ranked; /* entries, by rank */
} ranking;

/* Returns the entry; or KP_NONE if it has a rank already, or the pack lacks it. */
static uint32_t rank(ranking *r, uint64_t guid)
{
    uint32_t entry = kp_table_get(&r->by_guid, guid);
    if (entry == KP_NONE || r->ranks[r->entries[entry].asset] != KP_NONE)
        return KP_NONE;
    r->ranks[r->entries[entry].asset] = (uint32_t)r->ranked.count;
    KP_PUSH(&r->ranked, entry);
    return entry;
}

/* A game may read these without a look-up. What one asset is the first to need stays together. */
static void rank_needs(ranking *r, uint32_t entry)
{
    for (size_t next = r->ranked.count;; entry = r->ranked.items[next++]) {
        kp_guids needs = kp_footer_needs(r->entries[entry].footer);
        KP_EACH (guid, &needs)
            rank(r, *guid);
        if (next == r->ranked.count)
            return;
    }
}

const uint32_t *kp_rank_assets(kp_inventory *inventory, const kp_trace *trace)
{
    const kp_pack_contents *contents = &inventory->contents;
    if (!trace->asked.count || !contents->entries.count)
        return NULL;
    ranking r = {contents->entries.items};
    size_t limit = 0;
    kp_table_reserve(&r.by_guid, contents->entries.count);
    for (uint32_t i = 0; i < contents->entries.count; i++) {
        kp_table_add(&r.by_guid, r.entries[i].guid, i);
        limit = r.entries[i].asset < limit ? limit : (size_t)r.entries[i].asset + 1;
    }
    r.ranks = kp_arena_alloc(&inventory->arena, limit, sizeof *r.ranks);
    for (size_t i = 0; i < limit; i++)
        r.ranks[i] = KP_NONE;

    KP_EACH (asked, &trace->asked) {
        uint32_t entry = rank(&r, asked->guid);
        if (entry == KP_NONE || !r.entries[entry].is_in_atlas)
            continue;
        const kp_stock *image = kp_stock_of(inventory, &r.entries[entry]);
        rank(&r, kea_load64(image->prepared.place + KEA_PLACE_PAGE));
    }
    for (size_t i = 0, asked = r.ranked.count; i < asked; i++)
        rank_needs(&r, r.ranked.items[i]);
    kp_table_free(&r.by_guid);
    free(r.ranked.items);
    return r.ranks;
}

void kp_sort_by_rank(kp_layout *layout, const uint32_t *ranks, kp_arena *arena)
{
    KP_EACH (file, layout) {
        const kp_pack_entry *old = file->contents.entries.items;
        size_t count = file->contents.entries.count;
        uint64_t *order = kp_alloc(count, sizeof *order);
        for (uint32_t i = 0; i < count; i++)
            order[i] = (uint64_t)ranks[old[i].asset] << 32 | i;
        kp_sort(order, count, sizeof *order, kp_compare_guids);
        kp_pack_entry *entries = kp_arena_alloc(arena, count, sizeof *entries);
        for (size_t i = 0; i < count; i++)
            entries[i] = old[(uint32_t)order[i]];
        file->contents.entries.items = entries;
        free(order);
    }
}
