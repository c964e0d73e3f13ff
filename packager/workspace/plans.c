#include "packager/workspace/plans.h"

#include "base/text.h"
#include "mapparse/libraries.h"
#include "mapparse/plugins.h"
#include "packager/action/receipt.h"
#include "packager/explain/check.h"
#include "packager/plan/record.h"
#include "packager/plan/update.h"
#include "packager/project/stamp.h"
#include "packager/workspace/programs.h"

typedef struct kp_kept_plan {
    bool is_made;
    uint64_t number; /* among all that the workspace has made */
    kp_plan plan;
    kp_plan_updater updater;
    kp_indices changed;
    kp_diag warnings;

    bool has_link;
    kp_digest link_seal;
    kp_diag link_warnings;

    kp_digest packs_seal; /* of its bases and the add-ons that it supports */
} kp_kept_plan;

static void free_plan(kp_kept_plan *kept)
{
    kp_free_plan(&kept->plan);
    kp_free_plan_updater(&kept->updater);
    free(kept->changed.items);
    kept->changed = (kp_indices){0};
    kp_diag_free(&kept->warnings);
    kept->is_made = false;
    kept->number = 0;
}

void kp_free_plans(kp_workspace *workspace)
{
    for (size_t i = 0; workspace->plans && i < workspace->project->skus.count; i++) {
        free_plan(&workspace->plans[i]);
        kp_diag_free(&workspace->plans[i].link_warnings);
    }
    free(workspace->plans);
    workspace->plans = NULL;
}

void kp_outdate_plans(kp_workspace *workspace, const kp_indices *assets)
{
    for (size_t i = 0; workspace->plans && i < workspace->project->skus.count; i++) {
        kp_kept_plan *kept = &workspace->plans[i];
        if (kept->changed.count > workspace->catalog.assets.count)
            free_plan(kept);
        KP_EACH (asset, assets)
            if (kept->is_made)
                KP_PUSH(&kept->changed, *asset);
    }
}

bool kp_seal_link(const kp_link *link, kp_digest *seal)
{
    *seal = kp_digest_plugins(&link->executables);
    uint64_t options[] = {link->trust_map, link->allow_unstripped, link->executables.count};
    KP_DIGEST_VALUE(seal, options);
    /* The libraries that the game needs are not among the link's files, so look at them afresh. */
    kp_diag ignored = {0};
    bool ok = kp_seal_files(seal, &link->executables) && kp_seal_files(seal, &link->maps) &&
              kp_check_libraries(&link->executables, &ignored);
    kp_diag_free(&ignored);
    return ok;
}

static bool has_same_link(const kp_plan *plan, const kp_plan_request *request)
{
    bool same =
        plan->live.count == request->live.count && plan->modules.count == request->modules.count;
    for (size_t i = 0; same && i < plan->live.count; i++) {
        kp_live_id a = plan->live.items[i], b = request->live.items[i];
        same = a.id.kind == b.id.kind && a.id.guid == b.id.guid && a.module == b.module;
    }
    for (size_t i = 0; same && i < plan->modules.count; i++)
        same = kp_equal(plan->modules.items[i], request->modules.items[i]);
    return same;
}

/* Fills the request's live IDs, and lets the plan go if it was made from others. */
static bool read_link(kp_kept_plan *kept, kp_link link, kp_plan_request *request, kp_diag *diag)
{
    link.allow_unstripped = request->sku->allow_unstripped;
    link.sku = request->sku->name;
    link.stamp = kp_defines_stamp(&request->sku->defines);
    KP_EACH (other, &request->catalog->project->skus)
        link.has_other_stamps |= other->code && kp_defines_stamp(&other->defines) != link.stamp;
    if (!kp_check_programs(request->sku, &link, diag))
        return false;
    kp_digest seal;
    bool is_sealed = kp_seal_link(&link, &seal), ok = true;
    if (!kept->is_made || !kept->has_link || !is_sealed || !kp_same_digest(seal, kept->link_seal)) {
        kp_diag_free(&kept->link_warnings);
        ok =
            kp_find_live_ids(&link, &request->symbols->names, &request->live, &kept->link_warnings);
        if (!ok || !has_same_link(&kept->plan, request))
            free_plan(kept);
    }
    kept->has_link = is_sealed;
    kept->link_seal = seal;
    kp_diag_copy(diag, &kept->link_warnings);
    return ok;
}

static bool check_no_link(const kp_sku *sku, const kp_link *link, kp_diag *diag)
{
    if (!link->maps.count && !link->executables.count)
        return true;
    kp_fail(diag, sku->place, "SKU '%s' has `code = false`, but a link was given", sku->name);
    return kp_cure(diag, "leave out --map and --exe, or pack a SKU that has code");
}

/* Lets the plan go if it was made from other packs. */
static void check_packs(kp_kept_plan *kept, const kp_plan_request *request)
{
    kp_record record = {0};
    kp_digest seal = {0};
    kp_record_packs(&record, &request->bases, request->sku);
    KP_EACH (file, &record.link)
        KP_DIGEST_VALUE(&seal, file->content);
    kp_free_record(&record);
    if (!kp_same_digest(seal, kept->packs_seal))
        free_plan(kept);
    kept->packs_seal = seal;
}

static bool bring_up_to_date(kp_kept_plan *kept, kp_plan_request *request, kp_diag *diag)
{
    if (kept->is_made && kept->changed.count &&
        !kp_update_plan(&kept->plan, &kept->updater, &kept->changed)) {
        free(request->live.items);
        request->live = kept->plan.live;
        kept->plan.live = (kp_live_ids){0};
        free_plan(kept);
    }
    kept->changed.count = 0;
    kept->is_made = kept->is_made || kp_make_plan(&kept->plan, request, &kept->warnings);
    kp_diag_copy(diag, &kept->warnings);
    if (!kept->is_made)
        free_plan(kept);
    return kept->is_made;
}

const kp_plan *kp_workspace_plan(kp_workspace *workspace, const char *name, const kp_link *link,
                                 kp_diag *diag)
{
    return kp_workspace_plan_over(workspace, name, link, &(kp_strings){0}, diag);
}

const kp_plan *kp_workspace_plan_over(kp_workspace *workspace, const char *name,
                                      const kp_link *link, const kp_strings *bases, kp_diag *diag)
{
    const kp_sku *sku = kp_refresh(workspace, KP_STAGE_CATALOG, diag)
                            ? kp_find_sku(workspace->project, name, diag)
                            : NULL;
    if (!sku || (sku->code && !kp_refresh(workspace, KP_STAGE_SYMBOLS, diag)))
        return NULL;
    if (!workspace->plans)
        workspace->plans = kp_alloc(workspace->project->skus.count, sizeof *workspace->plans);
    kp_kept_plan *kept = &workspace->plans[sku - workspace->project->skus.items];
    kp_link given = link ? *link : (kp_link){0};
    kp_plan_request request = {.catalog = &workspace->catalog,
                               .sku = sku,
                               .symbols = sku->code ? &workspace->symbols : NULL,
                               .modules = given.executables,
                               .toolbox = &workspace->toolbox,
                               .detail_chain = kp_detail_chain,
                               .bases = *bases};
    check_packs(kept, &request);
    bool ok =
        (sku->code ? read_link(kept, given, &request, diag) : check_no_link(sku, &given, diag)) &&
        bring_up_to_date(kept, &request, diag);
    free(request.live.items);
    if (ok && !kept->number)
        kept->number = ++workspace->plans_made;
    return ok ? &kept->plan : NULL;
}

static const kp_kept_plan *kept_of(const kp_workspace *workspace, const kp_plan *plan)
{
    return &workspace->plans[plan->sku - workspace->project->skus.items];
}

kp_plan_mark kp_mark_plan(const kp_workspace *workspace, const kp_plan *plan)
{
    const kp_kept_plan *kept = kept_of(workspace, plan);
    return (kp_plan_mark){kept->number, kept->updater.touched.count};
}

bool kp_touched_since(const kp_workspace *workspace, const kp_plan *plan, kp_plan_mark mark,
                      kp_indices *assets)
{
    const kp_kept_plan *kept = kept_of(workspace, plan);
    if (kept->number != mark.plan)
        return false;
    for (size_t i = mark.touched; i < kept->updater.touched.count; i++)
        KP_PUSH(assets, kept->updater.touched.items[i]);
    return true;
}
