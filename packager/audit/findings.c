#include "packager/audit/findings.h"

#include "base/path.h"
#include "packager/audit/steps.h"

#include <string.h>

kp_findings kp_begin_findings(const kp_project *project, const kp_catalog *catalog)
{
    return (kp_findings){.project = project,
                         .catalog = catalog,
                         .usage = kp_alloc(catalog->assets.count, sizeof(kp_usage)),
                         .tag_is_used = kp_alloc(catalog->tags.count, sizeof(bool)),
                         .waiver_is_used = kp_alloc(project->allow_missing.count, sizeof(bool))};
}

void kp_add_to_findings(kp_findings *findings, const kp_replay *replay)
{
    const kp_plan *plan = &replay->plan;
    kp_plan_facts facts = kp_find_plan_facts(plan);
    findings->symbols = plan->symbols ? plan->symbols : findings->symbols;
    kp_note_sku(&findings->skus, plan);
    kp_gather_uses(findings, replay, &facts);
    kp_gather_unmet(findings, plan, &facts);
    kp_gather_cycles(findings, plan);
    kp_gather_tags_and_waivers(findings, plan, &facts);
    kp_free_plan_facts(&facts);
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
        f->unused_folders.items[folder].bytes += asset->source->stamp.size;
        f->unused_bytes += asset->source->stamp.size;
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
        else if (usage->sku_count == 1 && f->skus.count > 1)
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
    if (!findings->skus.count) {
        kp_fail(diag, KP_IN(KP_PROJECT_FILE), "there is no SKU to judge from");
        return kp_cure(diag, "declare one that does not have `audit = false`");
    }
    size_t errors = diag->errors;
    bool *stays = kp_settle_uses(findings);
    kp_judge_project(findings, stays, diag);
    free(stays);
    list_assets(findings);
    sum_folders(findings);
    kp_sort_unmet(findings);
    kp_sort_groups(&findings->cycles);
    return kp_find_duplicates(findings, diag) && diag->errors == errors;
}

static bool add_sku(kp_findings *findings, kp_replayer replayer, const kp_sku *sku, kp_diag *diag)
{
    kp_replay replay;
    replayer.takes_failed = true;
    bool ok = kp_replay_sku(&replay, &replayer, sku, diag);
    if (ok)
        kp_add_to_findings(findings, &replay);
    if (ok && kp_is_broken(&replay.plan)) {
        kp_note_sku(&findings->failed_skus, &replay.plan);
        kp_fail(diag, sku->place, "the last pack of SKU '%s' failed", sku->name);
        kp_cure(diag, "mend the references listed as `missing` or `barred`, and pack it again");
    }
    kp_free_replay(&replay);
    return ok;
}

bool kp_audit_project(kp_findings *findings, const kp_replayer *replayer, kp_diag *diag)
{
    const kp_project *project = replayer->catalog->project;
    *findings = kp_begin_findings(project, replayer->catalog);
    bool ok = true;
    KP_EACH (sku, &project->skus)
        if (sku->audit)
            ok &= add_sku(findings, *replayer, sku, diag);
    return ok && kp_finish_findings(findings, diag);
}

void kp_free_findings(kp_findings *f)
{
    kp_unmet_references ends[] = {f->missing, f->weak_missing, f->barred, f->holes, f->waived};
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
                      f->tag_is_used,     f->waiver_is_used,    f->failed_skus.items};
    for (size_t i = 0; i < KP_COUNT(arrays); i++)
        free(arrays[i]);
    free(f->skus.items);
    kp_table_free(&f->seen);
    kp_arena_free(&f->arena);
    *f = (kp_findings){0};
}
