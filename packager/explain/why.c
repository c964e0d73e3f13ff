#include "packager/explain/why.h"

#include "base/path.h"
#include "packager/catalog/similar.h"
#include "packager/ids/identify.h"
#include "packager/plan/bars.h"

#include <string.h>

/* `guids` are all that `typed` could stand for, and no asset has one of them. */
static void report_unknown(const kp_plan *plan, const char *typed, const kp_guids *guids,
                           kp_diag *diag)
{
    kp_fail(diag, KP_NOWHERE, "there is no asset '%s'", typed);
    KP_EACH (guid, guids) {
        if (kp_table_get(&plan->base_only, *guid) == KP_NONE)
            continue;
        kp_detail(diag, "only the base of SKU '%s' holds it", plan->sku->name);
        return;
    }
    KP_EACH (gap, &plan->gaps)
        KP_EACH (guid, guids)
            if (gap->guid == *guid && gap->from != KP_NONE)
                kp_detail(diag, "%s needs '%s', which `allow_missing` lets be absent",
                          plan->catalog->assets.items[gap->from].name, gap->written);
    kp_id id;
    kp_guesser guesser = {.catalog = plan->catalog};
    const char *similar = kp_similar_name(&guesser, typed);
    kp_file_kind kind = kp_look(typed, NULL);
    if (kind == KP_FILE)
        kp_set_cure(diag, "that file is outside the asset folders, or is ignored");
    else if (kind == KP_FOLDER)
        kp_set_cure(diag, "that is a folder; name one file");
    else if (plan->symbols && kp_find_symbol(plan->symbols, typed, &id))
        kp_set_cure(diag, "that ID stands for a set of assets; name one of them");
    else if (similar)
        kp_set_cure(diag, "did you mean '%s'?", similar);
    kp_free_guesser(&guesser);
}

static uint32_t find_by_guid(const kp_plan *plan, const kp_replayer *replayer, const char *typed,
                             kp_diag *diag)
{
    uint32_t asset = KP_NONE;
    kp_guids guids = {0};
    kp_diag ignored = {0};
    if (!strchr(typed, '/'))
        kp_guids_in(replayer->symbols(replayer->context, &ignored), typed, &guids);
    KP_PUSH(&guids, kea_name_guid(typed));
    KP_EACH (guid, &guids)
        if (asset == KP_NONE)
            asset = kp_table_get(&plan->catalog->asset_by_guid, *guid);
    if (asset == KP_NONE)
        report_unknown(plan, typed, &guids, diag);
    kp_diag_free(&ignored);
    free(guids.items);
    return asset;
}

uint32_t kp_identify_asset(const kp_plan *plan, const kp_replayer *replayer, const char *typed,
                           const char *folder, kp_diag *diag)
{
    kp_arena arena = {0};
    uint32_t asset = kp_asset_named(plan->catalog, typed);
    if (asset == KP_NONE)
        asset = kp_asset_at(plan->catalog, typed);
    if (asset == KP_NONE && folder)
        asset = kp_asset_at(plan->catalog, kp_path_join(&arena, folder, typed));
    kp_arena_free(&arena);
    return asset != KP_NONE ? asset : find_by_guid(plan, replayer, typed, diag);
}

static void ask_other_skus(kp_why *why, const kp_replayer *replayer)
{
    KP_EACH (sku, &why->plan->project->skus) {
        if (sku == why->plan->sku)
            continue;
        kp_replay other;
        kp_diag ignored = {0};
        if (!kp_replay_sku(&other, replayer, sku, &ignored))
            KP_PUSH(&why->unknown, sku->name);
        else if (kp_ships(&other.plan, why->asset))
            KP_PUSH(&why->shipped_by, sku->name);
        kp_free_replay(&other);
        kp_diag_free(&ignored);
    }
}

static void explain_absence(kp_why *why, const kp_replayer *replayer, kp_diag *diag)
{
    const kp_plan *plan = why->plan;
    const kp_asset *asset = &plan->catalog->assets.items[why->asset];
    kp_arena *arena = &why->tracer.arena;
    if (plan->bars[why->asset])
        why->bar = kp_describe_bar(plan, why->asset, arena, diag);
    else if (plan->symbols && asset->has_ids && !why->cooked_into.count)
        why->unused_symbol = kp_symbol_of(plan->symbols, (kp_id){asset->guid, KP_ID_STRONG}, arena);
    why->referrers = kp_find_referrers(plan, why->asset, arena);
    if (replayer)
        ask_other_skus(why, replayer);
}

static void find_cooking(kp_why *why)
{
    KP_EACH (opening, &why->plan->opened) {
        if (opening->is_ingredient && opening->reader == why->asset)
            KP_PUSH(&why->ingredients, opening->asset);
        if (opening->is_ingredient && opening->asset == why->asset)
            KP_PUSH(&why->cooked_into, opening->reader);
    }
    KP_SORT_UNIQUE(&why->ingredients, kp_compare_indices);
    KP_SORT_UNIQUE(&why->cooked_into, kp_compare_indices);
    const kp_node *nodes = why->plan->graph.nodes;
    KP_EACH (reader, &why->cooked_into) {
        uint32_t first = why->cooked_into.items[0];
        if (nodes[*reader].depth < nodes[first].depth) {
            why->cooked_into.items[0] = *reader;
            *reader = first;
        }
    }
}

kp_why kp_find_why(const kp_replay *replay, const kp_replayer *replayer, uint32_t asset,
                   bool all_chains, kp_diag *diag)
{
    const kp_plan *plan = &replay->plan;
    kp_why why = {plan, &replay->packing, asset, .tracer = {plan}};
    find_cooking(&why);
    if (!kp_ships(plan, asset)) {
        if (why.cooked_into.items)
            kp_chain_to_asset(&why.tracer, why.cooked_into.items[0], SIZE_MAX, &why.chain);
        explain_absence(&why, replayer, diag);
        return why;
    }
    kp_chain_to_asset(&why.tracer, asset, SIZE_MAX, &why.chain);
    why.retained = kp_find_retained(plan, why.packing);
    why.removals = kp_find_removals(plan, &why.retained, asset, &why.tracer.arena);
    if (all_chains)
        why.all = kp_all_chains(&why.tracer, &why.retained, asset);
    return why;
}

void kp_free_why(kp_why *why)
{
    free(why->ingredients.items);
    free(why->cooked_into.items);
    free(why->chain.steps.items);
    kp_free_retained(&why->retained);
    free(why->removals.items);
    kp_free_referrers(&why->referrers);
    free(why->shipped_by.items);
    free(why->unknown.items);
    kp_free_tracer(&why->tracer);
}
