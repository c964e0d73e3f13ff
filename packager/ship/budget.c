#include "packager/ship/budget.h"

#include "base/text.h"
#include "packager/catalog/select.h"
#include "packager/explain/retained.h"

#include <inttypes.h>

enum { MOST_LISTED = 5 };

typedef struct ranked {
    kp_share share;
    uint32_t index;
} ranked;
typedef KP_ARRAY(ranked) ranking;

/* By asset, to be freed. NULL for the whole. */
static bool *mark_counted(const kp_plan *plan, const kp_budget *budget, kp_diag *diag)
{
    if (!budget->selection.count)
        return NULL;
    bool *counted = kp_alloc(plan->catalog->assets.count, sizeof *counted);
    KP_EACH (asset, &plan->graph.reached) {
        const kp_piece *piece = plan->catalog->assets.items[*asset].piece;
        counted[*asset] =
            kp_picked_by(plan->catalog, &budget->selection, *asset, diag) ||
            (piece && kp_picked_by(plan->catalog, &budget->selection, piece->sheet, diag));
    }
    return counted;
}

uint64_t kp_budget_used(const kp_plan *plan, const kp_packing *packing, const kp_budget *budget,
                        kp_diag *diag)
{
    uint64_t used = 0;
    bool *counted = mark_counted(plan, budget, diag);
    if (counted)
        used = kp_stored_size(plan, packing, counted);
    else
        KP_EACH (file, &packing->files)
            used += file->size;
    free(counted);
    return used;
}

static int heaviest_first(const void *a, const void *b)
{
    const ranked *x = a, *y = b;
    return x->share.bytes != y->share.bytes ? KP_ORDER(y->share.bytes, x->share.bytes)
                                            : KP_ORDER(x->index, y->index);
}

static void keep_heaviest(ranking *list)
{
    KP_SORT(list, heaviest_first);
    list->count = list->count < MOST_LISTED ? list->count : MOST_LISTED;
}

static void add_row(kp_diag *diag, kp_share share, const char *name)
{
    kp_detail(diag, "%10s  %s, %u asset%s", kp_format_size(share.bytes).text, name, share.assets,
              kp_plural(share.assets));
}

static void list_roots(const kp_plan *plan, const kp_retained *retained, kp_arena *arena,
                       kp_diag *diag)
{
    ranking list = {0};
    kp_share shared = retained->total;
    for (uint32_t i = 0; i < retained->holders.count; i++) {
        kp_share share = retained->holders.items[i].retained;
        shared = (kp_share){shared.bytes - share.bytes, shared.assets - share.assets};
        if (share.bytes)
            KP_PUSH(&list, (ranked){share, i});
    }
    keep_heaviest(&list);
    if (retained->total.bytes)
        kp_detail(diag, "the heaviest roots, by what would go with each:");
    KP_EACH (row, &list)
        add_row(diag, row->share,
                kp_name_holder(plan, &retained->holders.items[row->index], arena));
    if (shared.bytes)
        add_row(diag, shared, "held by several roots");
    free(list.items);
}

static void list_assets(const kp_plan *plan, const kp_retained *retained, kp_diag *diag)
{
    ranking list = {0};
    KP_EACH (asset, &plan->graph.reached)
        if (retained->assets[*asset].retained.bytes)
            KP_PUSH(&list, (ranked){retained->assets[*asset].retained, *asset});
    keep_heaviest(&list);
    if (list.count)
        kp_detail(diag, "the heaviest assets, with what only they need:");
    KP_EACH (row, &list)
        add_row(diag, row->share, plan->catalog->assets.items[row->index].name);
    free(list.items);
}

static void report_excess(const kp_plan *plan, const kp_packing *packing, const kp_budget *budget,
                          uint64_t used, kp_diag *diag)
{
    bool *counted = mark_counted(plan, budget, diag);
    kp_retained retained = kp_find_retained_among(plan, packing, counted);
    kp_arena arena = {0};
    kp_fail(diag, budget->place, "SKU '%s' is %s over its budget of %s%s", plan->sku->name,
            kp_format_size(used - budget->size).text, kp_format_size(budget->size).text,
            counted ? kp_arena_format(&arena, " for '%s'", budget->text) : "");
    kp_detail(diag, "it takes %" PRIu64 " bytes of %" PRIu64 "%s", used, budget->size,
              counted ? ""
                      : kp_arena_format(&arena, "; the index is %s",
                                        kp_format_size(used - retained.total.bytes).text));
    list_roots(plan, &retained, &arena, diag);
    list_assets(plan, &retained, diag);
    kp_set_cure(diag, "drop a reference, `omit` or shrink something, or raise the budget");
    kp_arena_free(&arena);
    kp_free_retained(&retained);
    free(counted);
}

bool kp_exceeds_budgets(const kp_plan *plan, const kp_packing *packing, kp_diag *diag)
{
    bool exceeds = false;
    KP_EACH (budget, &plan->sku->budget) {
        uint64_t used = kp_budget_used(plan, packing, budget, diag);
        if (used <= budget->size)
            continue;
        report_excess(plan, packing, budget, used, diag);
        exceeds = true;
    }
    return exceeds;
}
