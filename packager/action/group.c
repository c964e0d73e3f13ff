#include "packager/action/group.h"

#include "packager/action/facts.h"
#include "packager/action/reasons.h"
#include "packager/action/results.h"
#include "packager/action/sender.h"
#include "packager/action/state.h"

/* A source up to this size is read once, for both its digest and its action. */
enum { LARGEST_HELD_SOURCE = 8 << 20 };

/* A result that is not in the cache yet. */
typedef struct pending {
    size_t number;
    kp_action action;
    kp_digest key;
    size_t note_end, blob_end;
} pending;

typedef struct kp_worker {
    kp_call call; /* its blob holds those of all that are pending */
    kp_buffer notes;
    pending pending[KP_GROUP_ACTIONS];
    size_t count;
} kp_worker;

kp_worker *kp_new_workers(unsigned count)
{
    return kp_alloc(count, sizeof(kp_worker));
}

void kp_free_workers(kp_worker *workers, unsigned count)
{
    for (kp_worker *w = workers; w < workers + count; w++) {
        kp_buffer_free(&w->call.note);
        kp_buffer_free(&w->call.blob);
        kp_buffer_free(&w->call.answers);
        kp_buffer_free(&w->call.bytes);
        kp_buffer_free(&w->notes);
        kp_arena_free(&w->call.arena);
    }
    free(workers);
}

/* Keeps only the first cause, since every thread tends to meet the same one. Returns false. */
static bool stop(kp_run *run, kp_diag *diag)
{
    kp_enter(run->mutex);
    if (!run->fatal.errors)
        kp_diag_merge(&run->fatal, diag);
    kp_leave(run->mutex);
    kp_diag_free(diag);
    return false;
}

/* Takes over the messages. */
static void add_remark(kp_run *run, size_t number, kp_outcome outcome, kp_diag *messages)
{
    kp_results *results = run->results;
    kp_enter(run->mutex);
    kp_table_set(&results->remark_by_number, number, (uint32_t)results->remarks.count);
    KP_PUSH(&results->remarks, (kp_remark){outcome, *messages});
    results->needs_order = results->needs_order || outcome == KP_NEEDS_ORDER;
    if (outcome == KP_FAILED && run->batch->stops_at_failure && number < run->first_failure)
        run->first_failure = number;
    kp_leave(run->mutex);
    *messages = (kp_diag){0};
}

static bool claim(kp_run *run, size_t number, kp_digest key)
{
    if (!run->shares_work)
        return true;
    kp_enter(run->mutex);
    bool is_first = kp_table_add(&run->running, key.low, (uint32_t)number) == number;
    if (!is_first)
        KP_PUSH(&run->waiting, (uint32_t)number);
    kp_leave(run->mutex);
    return is_first;
}

static void release(kp_run *run, kp_digest key)
{
    kp_enter(run->mutex);
    kp_table_remove(&run->running, key.low);
    kp_leave(run->mutex);
}

static bool learn_input(const kp_run *run, kp_call *call, kp_digest *content, kp_diag *diag)
{
    const kp_source *source = call->action->source;
    if (kp_recall_input(run->runner, run->batch, call->action, content))
        return true;
    if (source->stamp.size > LARGEST_HELD_SOURCE)
        return kp_content_of(run->runner, source, content, diag);
    return kp_source_bytes(call, diag) && kp_content_of(run->runner, source, content, diag);
}

/* Runs the action, and makes what it leaves pending. */
static kp_outcome execute(kp_run *run, kp_worker *w, kp_finished *how, kp_diag *diag)
{
    kp_call *call = &w->call;
    const kp_batch *batch = run->batch;
    size_t blob_start = call->blob.size;
    kp_truncate(&call->note, 0);
    kp_truncate(&call->answers, 0);
    kp_arena_free(&call->arena);
    call->reason = NULL;
    kp_outcome outcome = batch->run(call, diag);
    how->has_run = true;
    how->reason = call->reason;
    how->has_warned = diag->messages.count > 0;
    if (outcome != KP_SUCCEEDED) {
        kp_truncate(&call->blob, blob_start);
        if (call->action->streams)
            kp_drop_blob(run->results->cache);
        if (outcome != KP_FAILED || !call->note.size)
            return outcome;
    }
    kp_recall_input(run->runner, batch, call->action, &how->content);
    kp_append_result_note(&w->notes, call,
                          !how->has_warned && !batch->in_order && !batch->always_runs);
    kp_digest key = kp_action_key(batch, call->action, how->content);
    /* A failure must not displace a good result, which holds again once the fault is mended. */
    if (outcome == KP_FAILED)
        kp_digest_add_string(&key, "failed");
    w->pending[w->count++] =
        (pending){call->number, *call->action, key, w->notes.size, call->blob.size};
    return outcome;
}

static kp_outcome recall_or_execute(kp_run *run, kp_worker *w, kp_diag *diag)
{
    const kp_action *action = w->call.action;
    size_t number = w->call.number;
    kp_finished how = {0};
    /* With nothing to find, a huge file need not be read twice: its action learns its digest. */
    if (!action->streams || !run->cache_was_empty) {
        if (!learn_input(run, &w->call, &how.content, diag))
            return KP_FAILED;
        kp_digest key = kp_action_key(run->batch, action, how.content);
        if (!claim(run, number, key))
            return KP_NOT_RUN;
        run->results->items[number] =
            kp_find_fresh(run->results->cache, run->batch, number, key, &how.changed);
        if (run->results->items[number] != KP_NONE) {
            release(run, key);
            if (action->is_shared && !run->batch->always_runs)
                kp_offer_result(run->runner, key, run->results->items[number], false);
        }
    }
    kp_outcome outcome =
        run->results->items[number] == KP_NONE ? execute(run, w, &how, diag) : KP_SUCCEEDED;
    if (outcome == KP_SUCCEEDED)
        kp_log_action(run->runner, run->batch, action, &how);
    return outcome;
}

static bool run_action(kp_run *run, size_t number, unsigned worker)
{
    kp_worker *w = &run->workers[worker];
    kp_action action = {0};
    kp_diag diag = {0};
    if (!kp_check_not_cancelled(run->runner->options.progress, &diag))
        return stop(run, &diag);
    run->batch->describe(run->batch->context, number, &action);
    w->call.runner = run->runner;
    w->call.context = run->batch->context;
    w->call.number = number;
    w->call.action = &action;
    w->call.worker = worker;
    w->call.is_in_order = run->batch->in_order != NULL;
    kp_outcome outcome = recall_or_execute(run, w, &diag);
    w->call.action = NULL;
    if (outcome == KP_STOPPED)
        return stop(run, &diag);
    if (diag.messages.count || outcome == KP_NEEDS_ORDER)
        add_remark(run, number, outcome, &diag);
    return outcome != KP_NEEDS_ORDER;
}

static bool add_pending(kp_run *run, kp_worker *w, kp_diag *diag)
{
    kp_cache_entry entries[KP_GROUP_ACTIONS];
    size_t count = w->count;
    for (size_t i = 0, note = 0, blob = 0; i < count; i++) {
        const pending *p = &w->pending[i];
        entries[i] = (kp_cache_entry){p->key, w->notes.data + note, p->note_end - note,
                                      kp_buffer_text(&w->call.blob) + blob, p->blob_end - blob};
        note = p->note_end;
        blob = p->blob_end;
    }
    bool ok = !count || kp_cache_add(run->results->cache, entries, count, diag);
    for (size_t i = 0; ok && i < count; i++) {
        const pending *p = &w->pending[i];
        run->results->items[p->number] = entries[i].item;
        kp_hold_item(run->runner, &p->action, run->batch->kind, p->key);
        release(run, p->key);
        if (p->action.is_shared)
            kp_offer_result(run->runner, p->key, entries[i].item, true);
    }
    w->count = 0;
    kp_truncate(&w->notes, 0);
    kp_truncate(&w->call.blob, 0);
    return ok;
}

static void report_progress(kp_run *run, const kp_group *group)
{
    kp_enter(run->mutex);
    run->done += group->count;
    if (run->batch->activity)
        kp_report_progress(run->runner->options.progress, run->batch->activity, run->done,
                           run->wanted.count);
    kp_leave(run->mutex);
}

bool kp_run_group(kp_run *run, const kp_group *group, bool waits, unsigned worker)
{
    const uint32_t *numbers = run->wanted.items + group->first;
    kp_cache *cache = run->results->cache;
    kp_diag diag = {0};
    if (numbers[0] > run->first_failure)
        return true;
    bool has_begun = true;
    if (!(waits && !run->batch->never_waits
              ? kp_begin_work(cache, group->subject, &diag)
              : kp_try_begin_work(cache, group->subject, &has_begun, &diag)))
        return stop(run, &diag);
    if (!has_begun && run->batch->never_waits) {
        kp_fail(&diag, KP_NOWHERE, "a build is still %s", run->batch->activity);
        return stop(run, &diag);
    }
    if (!has_begun) {
        kp_enter(run->mutex);
        KP_PUSH(&run->put_off, *group);
        kp_leave(run->mutex);
        return true;
    }
    bool goes_on = true;
    for (size_t i = 0; goes_on && i < group->count && numbers[i] <= run->first_failure; i++)
        goes_on = run_action(run, numbers[i], worker);
    bool is_added = add_pending(run, &run->workers[worker], &diag);
    kp_diag later = {0};
    is_added = kp_end_work(cache, group->subject, is_added ? &diag : &later) && is_added;
    kp_diag_free(&later);
    report_progress(run, group);
    return is_added ? goes_on : stop(run, &diag);
}
