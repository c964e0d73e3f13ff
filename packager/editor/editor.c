#include "packager/editor/parts.h"

#include "base/process.h"
#include "packager/editor/exchange.h"

/* Saving the cache after each of many thumbnails would slow them down. */
enum { IDLE_MILLISECONDS = 200 };

kp_editor *kp_open_editor(const kp_workspace_options *options, unsigned port, kp_diag *diag)
{
    kp_editor *editor = kp_alloc(1, sizeof *editor);
    editor->options = *options;
    kp_runner_options *running = &editor->options.running;
    running->keeps_work = running->stays_open = true;
    running->before_waiting = NULL;
    kp_open_status(&editor->status);
    kp_open_view(&editor->view, &editor->options, &editor->status);
    kp_open_queue(&editor->queue, editor->view.monitor);
    kp_open_builder(&editor->builder, editor);
    editor->previews = kp_open_previews();
    kp_post_history(&editor->history, &editor->status);
    kp_post_status(&editor->status, json_pack("{s{si si}}", "limits", "request", KP_LARGEST_REQUEST,
                                              "upload", KP_LARGEST_UPLOAD));
    editor->server = kp_start_server(editor, port, diag);
    if (editor->server)
        return editor;
    kp_close_editor(editor);
    return NULL;
}

void kp_close_editor(kp_editor *editor)
{
    kp_stop_queue(&editor->queue);
    kp_stop_status(&editor->status);
    if (editor->server)
        kp_stop_server(editor->server);
    kp_close_builder(&editor->builder);
    kp_close_previews(editor->previews);
    kp_free_history(&editor->history);
    kp_close_queue(&editor->queue);
    kp_close_view(&editor->view);
    kp_close_status(&editor->status);
    free(editor);
}

const char *kp_editor_address(const kp_editor *editor)
{
    return kp_server_address(editor->server, false);
}

const char *kp_editor_first_address(const kp_editor *editor)
{
    return kp_server_address(editor->server, true);
}

void kp_run_editor(kp_editor *editor)
{
    kp_view *view = &editor->view;
    kp_refresh_view(view);
    for (bool is_saved = false; !kp_is_queue_stopped(&editor->queue);) {
        bool has_run = kp_run_next_task(&editor->queue);
        double idle_at = kp_seconds() + IDLE_MILLISECONDS / 1000.0;
        is_saved = is_saved && !has_run;
        if (kp_wait_for_changes(view->monitor, has_run ? 0 : is_saved ? -1 : IDLE_MILLISECONDS)) {
            kp_refresh_view(view);
            is_saved = false;
        } else if (!is_saved && kp_seconds() >= idle_at) {
            kp_end_workspace_request(&view->workspace);
            is_saved = true;
        }
    }
}
