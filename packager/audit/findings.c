#include "packager/audit/findings.h"

#include "base/path.h"
#include "packager/audit/steps.h"

#include <string.h>

kp_findings kp_begin_findings(kp_project *project, kp_catalog *catalog)
{
    return (kp_findings){.project = project,
                         .catalog = catalog,
                         .usage = kp_alloc(catalog->assets.count, sizeof(kp_usage)),
                         .tag_is_used = kp_alloc(catalog->tags.count, sizeof(bool)),
                         .waiver_is_used = kp_alloc(project->allow_missing.count, sizeof(bool))};
}

void kp_add_to_findings(kp_findings *findings, const kp_plan *plan)
{
    findings->symbols = plan->symbols ? plan->symbols : findings->symbols;
    findings->ledger = plan->ledger;
    kp_gather_uses(findings, plan);
    kp_gather_loose_ends(findings, plan);
    kp_gather_cycles(findings, plan);
    kp_gather_tags_and_waivers(findings, plan);
}

typedef struct sized {
    uint64_t bytes;
    uint32_t asset;
} sized;

static int compare_sized(const void *left, const void *right)
{
    const sized *a = left, *b = right;
    return a->bytes != b->bytes ? KP_ORDER(b->bytes, a->bytes) : KP_ORDER(a->asset, b->asset);
}

void kp_sort_by_size(kp_indices *assets, uint64_t (*size_of)(const void *context, uint32_t asset),
                     const void *context)
{
    sized *rows = kp_alloc(assets->count, sizeof *rows);
    for (size_t i = 0; i < assets->count; i++)
        rows[i] = (sized){size_of(context, assets->items[i]), assets->items[i]};
    kp_sort(rows, assets->count, sizeof *rows, compare_sized);
    for (size_t i = 0; i < assets->count; i++)
        assets->items[i] = rows[i].asset;
    free(rows);
}

static int compare_folders(const void *left, const void *right)
{
    const kp_folder_sum *a = left, *b = right;
    return a->bytes != b->bytes ? KP_ORDER(b->bytes, a->bytes) : strcmp(a->name, b->name);
}

static void sum_folders(kp_findings *f)
{
    kp_pool names = {0};
    KP_EACH (index, &f->unused) {
        const kp_asset *asset = &f->catalog->assets.items[*index];
        size_t length = (size_t)(kp_path_leaf(asset->name) - asset->name);
        length -= length > 0;
        uint32_t folder = kp_pool_add(&names, asset->name, length);
        if (folder == f->unused_folders.count)
            KP_PUSH(&f->unused_folders,
                    (kp_folder_sum){kp_arena_slice(&f->arena, asset->name, length)});
        f->unused_folders.items[folder].files++;
        f->unused_folders.items[folder].bytes += asset->stamp.size;
        f->unused_bytes += asset->stamp.size;
    }
    kp_pool_free(&names);
    KP_SORT(&f->unused_folders, compare_folders);
}

static uint64_t listed_size(const void *context, uint32_t asset)
{
    const kp_findings *f = context;
    return f->usage[asset].sku_count ? f->usage[asset].stored
                                     : kp_source_size(&f->catalog->assets.items[asset]);
}

static void list_assets(kp_findings *f)
{
    for (uint32_t i = 0; i < f->catalog->assets.count; i++) {
        const kp_usage *usage = &f->usage[i];
        if (usage->use == KP_USE_WEAK)
            KP_PUSH(&f->weak_only, i);
        else if (usage->sku_count == 1 && f->project->skus.count > 1)
            KP_PUSH(&f->one_sku, i);
        else if (!usage->sku_count && !f->catalog->assets.items[i].piece)
            KP_PUSH(usage->use ? &f->kept : &f->unused, i);
    }
    kp_sort_by_size(&f->unused, listed_size, f);
    kp_sort_by_size(&f->kept, listed_size, f);
    kp_sort_by_size(&f->weak_only, listed_size, f);
    kp_sort_by_size(&f->one_sku, listed_size, f);
}

bool kp_finish_findings(kp_findings *findings, kp_diag *diag)
{
    size_t errors = diag->errors;
    bool *stays = kp_settle_uses(findings);
    kp_judge_project(findings, stays, diag);
    free(stays);
    list_assets(findings);
    sum_folders(findings);
    kp_sort_loose_ends(findings);
    kp_sort_groups(&findings->cycles);
    return kp_find_duplicates(findings, diag) && diag->errors == errors;
}

void kp_free_findings(kp_findings *f)
{
    kp_loose_ends ends[] = {f->missing, f->weak_missing, f->barred, f->holes, f->waived};
    for (size_t i = 0; i < KP_COUNT(ends); i++) {
        KP_EACH (end, &ends[i])
            free(end->skus.items);
        free(ends[i].items);
    }
    KP_EACH (cycle, &f->cycles)
        free(cycle->skus.items);
    void *arrays[] = {f->usage,           f->unused.items,      f->kept.items,
                      f->weak_only.items, f->one_sku.items,     f->unused_folders.items,
                      f->stranded.items,  f->cycles.items,      f->duplicates.items,
                      f->live_ids.items,  f->unused_tags.items, f->unused_waivers.items,
                      f->tag_is_used,     f->waiver_is_used};
    for (size_t i = 0; i < KP_COUNT(arrays); i++)
        free(arrays[i]);
    kp_table_free(&f->seen);
    kp_arena_free(&f->arena);
    *f = (kp_findings){0};
}
