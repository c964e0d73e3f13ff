/* Findings about several assets at once: cycles, and files with the same bytes. */
#include "deps/cycles.h"
#include "packager/action/content.h"
#include "packager/action/facts.h"
#include "packager/audit/steps.h"

typedef struct gatherer {
    kp_findings *findings;
    const kp_plan *plan;
} gatherer;

static void add_cycle(void *context, const kp_indices *assets)
{
    const gatherer *g = context;
    kp_findings *f = g->findings;
    uint64_t key = kp_hash(assets->items, assets->count * sizeof *assets->items);
    uint32_t index = kp_table_add(&f->seen, key, (uint32_t)f->cycles.count);
    if (index == f->cycles.count) {
        kp_asset_group cycle = {
            {kp_arena_copy(&f->arena, assets->items, assets->count, sizeof *assets->items),
             assets->count}};
        KP_EACH (asset, assets)
            cycle.bytes += kp_source_size(&f->catalog->assets.items[*asset]);
        KP_PUSH(&f->cycles, cycle);
    }
    kp_note_sku(&f->cycles.items[index].skus, g->plan);
}

void kp_gather_cycles(kp_findings *findings, const kp_plan *plan)
{
    kp_find_cycles(&plan->graph, add_cycle, &(gatherer){findings, plan});
}

static int compare_groups(const void *left, const void *right)
{
    const kp_asset_group *a = left, *b = right;
    if (a->bytes != b->bytes)
        return KP_ORDER(b->bytes, a->bytes);
    for (size_t i = 0; i < a->assets.count && i < b->assets.count; i++)
        if (a->assets.items[i] != b->assets.items[i])
            return KP_ORDER(a->assets.items[i], b->assets.items[i]);
    return KP_ORDER(a->assets.count, b->assets.count);
}

void kp_sort_groups(kp_asset_groups *groups)
{
    KP_SORT(groups, compare_groups);
}

/* Only those need reading. Empty files waste nothing. */
static kp_indices files_of_shared_size(const kp_catalog *catalog)
{
    enum { ONE, SEVERAL };
    kp_table sizes = {0};
    kp_indices files = {0};
    KP_EACH (asset, &catalog->assets) {
        uint64_t size = kp_source_size(asset);
        if (size)
            kp_table_set(&sizes, size, kp_table_get(&sizes, size) == KP_NONE ? ONE : SEVERAL);
    }
    for (uint32_t i = 0; i < catalog->assets.count; i++)
        if (kp_table_get(&sizes, kp_source_size(&catalog->assets.items[i])) == SEVERAL)
            KP_PUSH(&files, i);
    kp_table_free(&sizes);
    return files;
}

typedef struct hashed {
    kp_digest content;
    uint32_t asset;
} hashed;

static int compare_hashed(const void *left, const void *right)
{
    const hashed *a = left, *b = right;
    if (a->content.low != b->content.low)
        return KP_ORDER(a->content.low, b->content.low);
    return a->content.high != b->content.high ? KP_ORDER(a->content.high, b->content.high)
                                              : KP_ORDER(a->asset, b->asset);
}

static void add_copies(kp_findings *f, const hashed *rows, size_t count)
{
    kp_asset_group copies = {{kp_arena_alloc(&f->arena, count, sizeof(uint32_t)), count},
                             (count - 1) *
                                 f->catalog->assets.items[rows->asset].source->stamp.size};
    for (size_t i = 0; i < count; i++)
        copies.assets.items[i] = rows[i].asset;
    KP_PUSH(&f->duplicates, copies);
}

bool kp_find_duplicates(kp_findings *f, kp_diag *diag)
{
    kp_indices files = files_of_shared_size(f->catalog);
    kp_indices handles = {0};
    KP_EACH (file, &files)
        KP_PUSH(&handles, f->catalog->assets.items[*file].source->handle);
    kp_digest_contents(f->catalog->runner, &handles); /* It reads them on all threads. */
    free(handles.items);
    hashed *rows = kp_alloc(files.count, sizeof *rows);
    bool ok = true;
    for (size_t i = 0; ok && i < files.count; i++) {
        rows[i].asset = files.items[i];
        ok = kp_content_of(f->catalog->runner, f->catalog->assets.items[files.items[i]].source,
                           &rows[i].content, diag);
    }
    size_t count = ok ? files.count : 0;
    kp_sort(rows, count, sizeof *rows, compare_hashed);
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1;
             end < count && kp_same_digest(rows[first].content, rows[end].content);)
            end++;
        if (end - first > 1)
            add_copies(f, rows + first, end - first);
    }
    kp_sort_groups(&f->duplicates);
    free(rows);
    free(files.items);
    return ok;
}
