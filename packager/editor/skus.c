#include "packager/editor/skus.h"

#include "base/text.h"
#include "packager/editor/parts.h"
#include "packager/editor/routes.h"
#include "packager/explain/why_json.h"
#include "packager/report/sections.h"

void kp_free_sku_views(kp_sku_views *views)
{
    KP_EACH (view, views) {
        kp_free_replay(&view->replay);
        kp_free_judged_packs(&view->judged);
        kp_diag_free(&view->notes);
    }
    free(views->items);
    *views = (kp_sku_views){0};
}

static kp_sku_state work_out(kp_editor *editor, const kp_sku *sku, kp_sku_view *out)
{
    kp_workspace *workspace = &editor->view.workspace;
    kp_replayer replayer = kp_workspace_replayer(workspace);
    replayer.judged = &out->judged;
    if (kp_replay_sku(&out->replay, &replayer, sku, &out->notes))
        return KP_SKU_PACKED;
    kp_free_replay(&out->replay);
    kp_diag trouble = {0};
    bool ok = kp_forecast_sku(&out->replay, &replayer, sku, &trouble);
    if (!ok) {
        kp_diag_free(&out->notes);
        kp_diag_merge(&out->notes, &trouble);
    }
    kp_diag_free(&trouble);
    return ok ? KP_SKU_PLANNED : KP_SKU_UNKNOWN;
}

const kp_sku_view *kp_view_of_sku(kp_editor *editor, const kp_sku *sku)
{
    const kp_project *project = editor->view.workspace.project;
    kp_sku_views *views = &editor->view.skus;
    if (!views->items)
        *views = (kp_sku_views){kp_alloc(project->skus.count, sizeof *views->items),
                                project->skus.count};
    kp_sku_view *view = &views->items[sku - project->skus.items];
    if (view->state == KP_SKU_UNASKED)
        view->state = work_out(editor, sku, view);
    return view;
}

/* `view` is NULL where the project has errors. */
static json_t *state_json(const kp_sku *sku, const kp_sku_view *view)
{
    static const char *const states[] = {
        [KP_SKU_PACKED] = "packed", [KP_SKU_PLANNED] = "planned", [KP_SKU_UNKNOWN] = "unknown"};
    const char *note = view ? NULL : "the project has errors";
    if (view && view->state != KP_SKU_PACKED)
        KP_EACH (message, &view->notes.messages)
            note = !note && message->is_error ? message->cause : note;
    return json_pack("{so ss so}", "name", kp_json_text(sku->name), "state",
                     states[view ? view->state : KP_SKU_UNKNOWN], "note", kp_json_text(note));
}

static const kp_sku_view *view_if_any(kp_editor *editor, const kp_sku *sku)
{
    return kp_is_view_broken(&editor->view) ? NULL : kp_view_of_sku(editor, sku);
}

/* The project with its records where there is one, since plans point into that. */
static const kp_project *project_of(const kp_view *view)
{
    static const kp_project none;
    const kp_workspace *workspace = &view->workspace;
    return workspace->project ? workspace->project : workspace->loaded ? workspace->loaded : &none;
}

static void write_skus(kp_exchange *x, kp_data *data, kp_findings *findings, json_t *states)
{
    kp_data_open(data, "skus", '[');
    KP_EACH (sku, &project_of(&x->editor->view)->skus) {
        const kp_sku_view *view = view_if_any(x->editor, sku);
        kp_json_push(states, state_json(sku, view));
        if (!view || view->state == KP_SKU_UNKNOWN)
            continue;
        if (sku->audit)
            kp_add_to_findings(findings, &view->replay);
        kp_describe_sku(data, &view->replay, &x->diag);
    }
    kp_data_close(data, ']');
}

/* Without every audited SKU, the audit would call assets unused that are not. */
static bool can_audit(kp_editor *editor)
{
    const kp_project *project = project_of(&editor->view);
    bool can = !kp_is_view_broken(&editor->view) && project->skus.count;
    KP_EACH (sku, &project->skus)
        can = can && (!sku->audit || kp_view_of_sku(editor, sku)->state != KP_SKU_UNKNOWN);
    return can;
}

bool kp_answer_skus(kp_exchange *x)
{
    const kp_view *view = &x->editor->view;
    kp_findings findings = kp_begin_findings(project_of(view), view->catalog);
    json_t *states = json_array();
    kp_data data = {0};
    kp_data_open(&data, NULL, '{');
    kp_data_key(&data, "revision");
    kp_data_number(&data, view->rows.revision);
    kp_data_key(&data, "plans");
    kp_data_number(&data, view->plans);
    write_skus(x, &data, &findings, states);
    kp_data_key(&data, "states");
    kp_append_json(&data.json, states);
    if (can_audit(x->editor) && kp_finish_findings(&findings, &x->diag))
        kp_describe_findings(&data, &findings);
    else
        kp_append_string(&data.json, ",\"audit\":[]");
    kp_finish_data(x, &data);
    kp_free_findings(&findings);
    json_decref(states);
    return true;
}

static void add_packs(kp_judged_packs *packs, const kp_sku_view *view)
{
    KP_EACH (pack, &view->judged.list)
        KP_PUSH(&packs->list, *pack);
}

/* As kp_find_why does, but from the replays that are kept. */
static void ask_other_skus(kp_editor *editor, kp_why *why, kp_judged_packs *packs)
{
    KP_EACH (sku, &why->plan->project->skus) {
        if (sku == why->plan->sku)
            continue;
        const kp_sku_view *other = kp_view_of_sku(editor, sku);
        if (other->state != KP_SKU_PACKED)
            KP_PUSH(&why->unknown, sku->name);
        else if (kp_ships(&other->replay.plan, why->asset))
            KP_PUSH(&why->shipped_by, sku->name);
        add_packs(packs, other);
    }
}

static json_t *why_json(kp_exchange *x, const kp_sku_view *view, uint32_t asset)
{
    if (!view || view->state == KP_SKU_UNKNOWN)
        return json_null();
    kp_judged_packs packs = {0};
    add_packs(&packs, view);
    kp_why why = kp_find_why(&view->replay, NULL, asset, true, &x->diag);
    if (!kp_ships(why.plan, asset))
        ask_other_skus(x->editor, &why, &packs);
    json_t *answer = kp_why_json(&why, &packs);
    kp_free_why(&why);
    kp_free_judged_packs(&packs);
    return answer;
}

bool kp_answer_why(kp_exchange *x)
{
    const kp_project *project = project_of(&x->editor->view);
    uint32_t asset = kp_required_asset(x, x->editor->view.catalog);
    const char *name = kp_optional_text(x, "sku");
    const kp_sku *chosen = name ? kp_find_sku(project, name, &x->diag) : NULL;
    if (asset == KP_NONE || (name && !chosen))
        return false;
    json_t *list = json_array();
    KP_EACH (sku, &project->skus) {
        if (chosen && sku != chosen)
            continue;
        const kp_sku_view *view = view_if_any(x->editor, sku);
        json_t *item = state_json(sku, view);
        kp_json_set(item, "why", why_json(x, view, asset));
        kp_json_push(list, item);
    }
    x->json = json_pack("{so}", "skus", list);
    return true;
}
