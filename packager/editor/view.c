#include "packager/editor/view.h"

#include "base/clock.h"
#include "packager/editor/exchange.h"
#include "packager/editor/messages.h"
#include "packager/plan/record.h"
#include "packager/plan/record_path.h"

void kp_open_view(kp_view *view, const kp_workspace_options *options, kp_status *status)
{
    *view = (kp_view){.status = status, .catalog = &view->partial};
    kp_workspace_options own = *options;
    own.running.progress = (kp_progress){0};
    own.running.never_cooks = true; /* A cooker could hold up the page for minutes. */
    own.running.notes_origins = true;
    kp_open_workspace(&view->workspace, &own);
    view->monitor = kp_open_monitor(&view->workspace, false);
}

static void drop_results(kp_view *view)
{
    kp_free_sku_views(&view->skus);
    kp_free_reference_index(&view->references);
    kp_free_catalog(&view->partial);
}

void kp_close_view(kp_view *view)
{
    drop_results(view);
    kp_free_rows(&view->rows);
    kp_end_workspace_request(&view->workspace);
    kp_close_monitor(view->monitor);
    kp_close_workspace(&view->workspace);
}

/* The SKUs' records are followed too, so that a pack from the command line shows. */
static bool follow(kp_view *view, kp_diag *diag)
{
    kp_workspace *workspace = &view->workspace;
    kp_diag ignored = {0};
    kp_arena arena = {0};
    kp_other_files others = {0};
    if (kp_refresh(workspace, KP_STAGE_LUA, &ignored))
        KP_EACH (sku, &workspace->loaded->skus)
            KP_PUSH(&others.bases,
                    kp_arena_format(
                        &arena, KP_RECORD_PATH,
                        kp_state_of_last_pack(&arena, workspace->options.location, sku->name),
                        sku->name));
    kp_end_workspace_request(workspace);
    bool ok = kp_follow_workspace(view->monitor, &others, diag);
    free(others.bases.items);
    kp_arena_free(&arena);
    kp_diag_free(&ignored);
    return ok;
}

/* A selector that matches nothing still leaves every piece and tag. Worse leaves the bare files. */
static void make_partial_catalog(kp_view *view, bool is_listed)
{
    kp_workspace *workspace = &view->workspace;
    kp_catalog *partial = &view->partial;
    kp_diag ignored = {0};
    if (is_listed)
        kp_build_catalog(partial, workspace->project, workspace->runner, &ignored);
    if (!partial->tags_are_indexed) {
        kp_free_catalog(partial);
        if (workspace->loaded && !kp_open_file_catalog(partial, workspace->loaded, &ignored))
            kp_free_catalog(partial);
    }
    kp_diag_free(&ignored);
}

static void post(kp_view *view, const kp_diag *diag)
{
    const kp_project *loaded = view->workspace.loaded, *project = view->workspace.project;
    json_t *skus = json_array(), *fields = json_object();
    for (size_t i = 0; loaded && i < loaded->skus.count; i++)
        kp_json_push(skus, kp_json_text(loaded->skus.items[i].name));
    kp_json_set(fields, "project", kp_json_text(loaded ? loaded->name : ""));
    kp_json_set(fields, "catalog", kp_json_count(view->rows.revision));
    kp_json_set(fields, "plans", kp_json_count(++view->plans));
    kp_json_set(fields, "messages", kp_messages_json(diag, view));
    kp_json_set(fields, "is_broken", json_boolean(kp_is_view_broken(view)));
    kp_json_set(fields, "kesa_version", kp_json_guid(project ? project->kesa_version : 0));
    kp_json_set(fields, "ket_version", kp_json_guid(project ? project->ket_version : 0));
    kp_json_set(fields, "skus", skus);
    kp_post_status(view->status, fields);
}

void kp_refresh_view(kp_view *view)
{
    kp_diag diag = {0};
    drop_results(view);
    bool is_listed = follow(view, &diag);
    bool ok = is_listed && kp_refresh(&view->workspace, KP_STAGE_CATALOG, &diag);
    view->catalog = ok ? &view->workspace.catalog : &view->partial;
    if (!ok)
        make_partial_catalog(view, is_listed);
    kp_update_rows(&view->rows, view->catalog, &view->workspace.store.assets);
    post(view, &diag);
    kp_diag_free(&diag);
}

void kp_refresh_after_edit(kp_view *view, bool has_moved_files)
{
    /* Records that are read within the tick of their writing would have to be read again. */
    kp_wait_past_recent_writes();
    kp_wait_for_changes(view->monitor, 0);
    if (has_moved_files)
        kp_note_new_listing(&view->workspace);
    else
        kp_note_changes(&view->workspace, &(kp_strings){0});
    kp_refresh_view(view);
}

void kp_forget_plans(kp_view *view)
{
    kp_free_sku_views(&view->skus);
    kp_post_status(view->status, json_pack("{so}", "plans", kp_json_count(++view->plans)));
}
