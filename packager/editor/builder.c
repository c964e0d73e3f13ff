#include "packager/editor/builder.h"

#include "base/process.h"
#include "base/text.h"
#include "packager/editor/messages.h"
#include "packager/editor/parts.h"
#include "packager/editor/routes.h"
#include "packager/live/session.h"

#define SECONDS_BETWEEN_REPORTS 0.1

typedef struct kp_running_build {
    kp_editor *editor;
    const char *sku;
    kp_workspace workspace;
    kp_monitor *monitor;
    kp_thread *thread;
    atomic_bool is_cancelled;
    size_t updates;
    const char *last_activity;
    double last_report;

    /* Of the update that has just ended. */
    json_t *result;
    kp_diag diag;
    kp_arena arena;
} build;

static json_t *status_of(const build *b, const char *phase)
{
    return json_pack("{so ss sn si si s[] sn so}", "sku", kp_json_text(b->sku), "phase", phase,
                     "step", "done", 0, "total", 0, "messages", "result", "updates",
                     kp_json_count(b->updates));
}

static void post(const build *b, json_t *status)
{
    kp_post_status(&b->editor->status, json_pack("{so}", "build", status));
}

static void report_progress(void *context, const char *activity, uint64_t done, uint64_t total)
{
    build *b = context;
    if (activity == b->last_activity && kp_seconds() < b->last_report + SECONDS_BETWEEN_REPORTS)
        return;
    b->last_activity = activity;
    b->last_report = kp_seconds();
    json_t *status = status_of(b, "running");
    kp_json_set(status, "step", kp_json_text(activity));
    kp_json_set(status, "done", kp_json_count(done));
    kp_json_set(status, "total", kp_json_count(total));
    post(b, status);
}

/* On the main thread, which knows the assets that errors lead to. */
static void report_end(void *context)
{
    build *b = context;
    json_t *status = status_of(b, b->result ? "done" : "failed");
    kp_json_set(status, "messages", kp_messages_json(&b->diag, &b->editor->view));
    if (b->result)
        kp_json_set(status, "result", json_deep_copy(b->result));
    kp_forget_plans(&b->editor->view);
    post(b, status);
}

static void update(build *b, kp_session *session, unsigned changes)
{
    b->last_activity = NULL;
    post(b, status_of(b, "running"));
    b->result = kp_update_session(session, changes, &b->diag);
    kp_finish_sharing(b->workspace.runner, b->result != NULL, &b->diag);
    b->updates += b->result != NULL;
    if (!b->is_cancelled)
        kp_hand_over(&b->editor->queue, report_end, b);
    json_decref(b->result);
    kp_diag_free(&b->diag);
    kp_end_workspace_request(&b->workspace);
}

static void build_and_watch(void *context)
{
    build *b = context;
    kp_session *session = kp_open_session(&b->workspace, b->monitor, &(kp_pack_request){b->sku});
    update(b, session, 0);
    while (!b->is_cancelled) {
        unsigned changes = kp_wait_for_changes(b->monitor, -1);
        if (changes && !b->is_cancelled)
            update(b, session, changes);
    }
    kp_close_session(session);
}

static void report_cancel(void *context)
{
    build *b = context;
    kp_forget_plans(&b->editor->view);
    post(b, status_of(b, "cancelled"));
}

static void stop(kp_builder *builder, bool reports)
{
    build *b = builder->build;
    if (!b)
        return;
    b->is_cancelled = true;
    kp_wake_monitor(b->monitor);
    if (b->thread)
        kp_join_thread(b->thread);
    if (reports)
        kp_hand_over(&b->editor->queue, report_cancel, b);
    kp_close_monitor(b->monitor);
    kp_close_workspace(&b->workspace);
    kp_arena_free(&b->arena);
    free(b);
    builder->build = NULL;
}

static bool start(kp_builder *builder, const char *sku)
{
    build *b = builder->build = kp_alloc(1, sizeof *b);
    b->editor = builder->editor;
    b->sku = kp_arena_string(&b->arena, sku);
    kp_workspace_options options = b->editor->options;
    options.running.progress = (kp_progress){report_progress, b, &b->is_cancelled};
    kp_open_workspace(&b->workspace, &options);
    b->monitor = kp_open_monitor(&b->workspace, false);
    post(b, status_of(b, "running"));
    b->thread = kp_start_thread(build_and_watch, b);
    if (!b->thread)
        stop(builder, true);
    return builder->build != NULL;
}

void kp_open_builder(kp_builder *builder, kp_editor *editor)
{
    builder->editor = editor;
    builder->mutex = kp_new_mutex();
    kp_post_status(&editor->status, json_pack("{sn}", "build"));
}

void kp_close_builder(kp_builder *builder)
{
    stop(builder, false);
    kp_free_mutex(builder->mutex);
}

bool kp_check_build(kp_exchange *x)
{
    const kp_project *project = x->editor->view.workspace.loaded;
    const char *sku = kp_required_text(x, "sku");
    if (sku && !project)
        return kp_fail(&x->diag, KP_IN(KP_PROJECT_FILE), "mend its errors first");
    return sku && kp_find_sku(project, sku, &x->diag);
}

bool kp_answer_build(kp_exchange *x)
{
    kp_builder *builder = &x->editor->builder;
    kp_enter(builder->mutex);
    stop(builder, false);
    bool ok = start(builder, kp_optional_text(x, "sku"));
    kp_leave(builder->mutex);
    x->json = ok ? json_object() : NULL;
    return ok || kp_fail(&x->diag, KP_NOWHERE, "the system refuses a thread for the build");
}

bool kp_answer_cancel(kp_exchange *x)
{
    kp_builder *builder = &x->editor->builder;
    kp_enter(builder->mutex);
    stop(builder, true);
    kp_leave(builder->mutex);
    x->json = json_object();
    return true;
}
