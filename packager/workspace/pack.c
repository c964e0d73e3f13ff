#include "packager/workspace/pack.h"

#include "base/clock.h"
#include "base/output.h"
#include "packager/explain/check.h"
#include "packager/plan/record.h"
#include "packager/plan/record_path.h"
#include "packager/ship/depfile.h"
#include "packager/ship/order.h"
#include "packager/workspace/addons.h"
#include "packager/workspace/bases.h"
#include "packager/workspace/memo.h"
#include "packager/workspace/result.h"

typedef struct packing {
    kp_workspace *workspace;
    const kp_pack_request *request;
    const kp_sku *sku;
    kp_record record;
    kp_trace order;
    kp_ship_request shipping;
    kp_shipment shipment;
    kp_arena arena;
} packing;

/* A patch from --base stays clear of the SKU's whole pack. */
const char *kp_pack_path(const kp_project *project, const kp_sku *sku,
                         const kp_pack_request *request, kp_arena *arena)
{
    if (request->path)
        return request->path;
    bool is_extra = request->bases.count && !sku->base.count;
    return kp_arena_format(arena, "%s/%s/%s%s.kea", project->location.state, sku->name,
                           project->name, is_extra ? "-patch" : "");
}

static const char *output_path(packing *p)
{
    return kp_pack_path(p->workspace->project, p->sku, p->request, &p->arena);
}

/* Edits that were undone give the old pack again, which its old updates would still fit. */
static bool remove_updates(packing *p, kp_diag *diag)
{
    const char *path = kp_arena_format(&p->arena, "%s" KEA_LOG_SUFFIX, output_path(p));
    return p->request->is_published || kp_look(path, NULL) != KP_FILE || kp_remove_file(path, diag);
}

/* The last pack is now the one in this state folder. */
static bool remove_state_note(packing *p, kp_diag *diag)
{
    const char *path = kp_arena_format(&p->arena, KP_STATE_NOTE_PATH,
                                       p->workspace->project->location.state, p->sku->name);
    return kp_look(path, NULL) != KP_FILE || kp_remove_file(path, diag);
}

/* A publisher may have sent an edit that came too late for this run, which has now undone it. */
static bool wake_publisher(packing *p, int64_t start, kp_diag *diag)
{
    const char *path = kp_arena_format(&p->arena, "%s" KP_PACK_LOCK_SUFFIX, output_path(p));
    kp_stamp stamp;
    return p->request->is_published || kp_look(path, &stamp) != KP_FILE || stamp.changed < start ||
           kp_remove_file(path, diag);
}

/* A plan that fails on its gaps is recorded too, so that `audit` can list them. */
static bool check(const packing *p, kp_diag *diag)
{
    const kp_plan *plan = p->shipping.plan;
    bool ok = kp_check_plan(plan, diag);
    if (kp_is_broken(plan))
        kp_write_record(&p->record, plan, &(kp_packing){0}, diag);
    return ok;
}

static bool write_outputs(packing *p, kp_diag *diag)
{
    const kp_plan *plan = p->shipping.plan;
    if (!plan->graph.reached.count)
        kp_warn(diag, plan->sku->place, "SKU '%s' ships no asset at all", plan->sku->name);
    kp_warn_of_replacing(&p->shipping, diag);
    kp_warn_of_broken_addons(&p->shipping, diag);
    bool shipped =
        kp_is_all_clear(diag, p->request->is_strict) && kp_ship(&p->shipment, &p->shipping, diag);
    /* Over a budget, `why` and `report` are what finds something to cut. */
    return (shipped || p->shipment.packing.is_over_budget) &&
           kp_write_record(&p->record, plan, &p->shipment.packing, diag) && shipped &&
           (!p->request->depfile || kp_write_depfile(p->request->depfile, p->shipping.path, plan,
                                                     &p->request->link, &p->shipping.bases, diag));
}

static void remember(packing *p, const kp_memo *memo, const json_t *result, const kp_diag *diag)
{
    const char *state = p->workspace->project->location.state;
    const char *others[] = {kp_arena_format(&p->arena, KP_RECORD_PATH, state, p->sku->name),
                            kp_arena_format(&p->arena, KP_WEIGHTS_PATH, state, p->sku->name),
                            p->request->depfile};
    json_t *repeated = kp_repeated_pack_result(result);
    /* A run that repeats this one never opens the cache, and would not clear up after a kill. */
    kp_diag ignored = {0};
    if (kp_save_work(p->workspace->runner, &ignored))
        kp_keep_memo(memo, repeated, &p->shipment.files, &(kp_strings){others, others[2] ? 3 : 2},
                     diag);
    kp_diag_free(&ignored);
    json_decref(repeated);
}

static json_t *pack(packing *p, const kp_memo *memo, kp_diag *diag)
{
    kp_workspace *workspace = p->workspace;
    const kp_pack_request *request = p->request;
    if (!kp_refresh(workspace, KP_STAGE_CATALOG, diag))
        return NULL;
    p->record = kp_begin_record(workspace->runner, &request->link, &workspace->options.vars);
    p->shipping =
        (kp_ship_request){.path = output_path(p), .bases = request->bases, .order = &p->order};
    if (!kp_check_traces_stay_out(&workspace->catalog, diag) ||
        !kp_read_order(&p->order, p->sku, diag))
        return NULL;
    if (!request->bases.count &&
        !kp_find_bases(workspace, p->sku, &p->arena, &p->shipping.bases, diag))
        return NULL;
    kp_record_packs(&p->record, &p->shipping.bases, p->sku);
    p->shipping.plan =
        kp_workspace_plan_over(workspace, request->sku, &request->link, &p->shipping.bases, diag);
    if (!p->shipping.plan || !check(p, diag) || !write_outputs(p, diag))
        return NULL;
    json_t *result = kp_pack_result(&p->shipping, &p->shipment);
    /* A memo does not cover other packs. */
    if (!p->shipping.bases.count && !p->sku->supports.count)
        remember(p, memo, result, diag);
    return result;
}

json_t *kp_pack_sku(kp_workspace *workspace, const kp_pack_request *request, kp_diag *diag)
{
    packing p = {workspace, request};
    int64_t start = kp_file_clock();
    if (kp_refresh(workspace, KP_STAGE_SOURCES, diag))
        p.sku = kp_find_sku(workspace->project, request->sku, diag);
    if (!p.sku || !remove_state_note(&p, diag))
        return NULL;
    kp_memo memo = {0};
    if (!request->is_published)
        kp_begin_memo(&memo, workspace, request, diag);
    json_t *result = kp_recall_memo(&memo, diag);
    if (!result)
        result = pack(&p, &memo, diag);
    if (result && !(remove_updates(&p, diag) && wake_publisher(&p, start, diag))) {
        json_decref(result);
        result = NULL;
    }
    kp_free_memo(&memo);
    kp_free_shipment(&p.shipment);
    kp_free_trace(&p.order);
    kp_free_record(&p.record);
    kp_arena_free(&p.arena);
    return result;
}
