#include "packager/action/fetch.h"

#include "packager/action/facts.h"
#include "packager/action/results.h"
#include "packager/action/sender.h"
#include "packager/action/state.h"

/* Blobs are fetched side by side into this much memory. A larger one streams into the cache, which
 * takes only one such at a time. */
enum { MOST_HELD = 64 << 20 };

typedef struct lack {
    kp_missing action;
    bool is_open; /* it has a key, and no result yet */
    bool is_large;
} lack;

typedef struct fetching {
    kp_runner *runner;
    const kp_batch *batch;
    KP_ARRAY(lack) lacks;
    bool streams;

    kp_mutex *mutex; /* guards the rest */
    kp_condition *has_room;
    uint64_t held;
    size_t done, hits;
} fetching;

static bool is_here(const fetching *f, const lack *l)
{
    const char *changed;
    return kp_find_fresh(f->runner->cache, f->batch, l->action.number, l->action.key, &changed) !=
           KP_NONE;
}

/* A source that cannot be read is left for its action to report. */
static bool find_key(void *context, size_t item, unsigned worker)
{
    (void)worker;
    fetching *f = context;
    lack *l = &f->lacks.items[item];
    kp_action action = {0};
    kp_digest content;
    kp_diag ignored = {0};
    f->batch->describe(f->batch->context, l->action.number, &action);
    if (kp_content_of(f->runner, action.source, &content, &ignored)) {
        l->action.key = kp_action_key(f->batch, &action, content);
        l->is_open = !is_here(f, l);
    }
    kp_diag_free(&ignored);
    return !kp_is_cancelled(f->runner->options.progress);
}

/* Keeps one for each key that is still open. */
static void keep_open(fetching *f)
{
    kp_table seen = {0};
    uint32_t kept = 0;
    KP_EACH (l, &f->lacks)
        if (l->is_open && kp_table_add(&seen, l->action.key.low, kept) == kept)
            f->lacks.items[kept++] = *l;
    f->lacks.count = kept;
    kp_table_free(&seen);
}

static bool add_result(fetching *f, const lack *l, const kp_buffer *note, const kp_buffer *blob)
{
    kp_buffer whole = {0};
    kp_diag ignored = {0};
    kp_append_result_note(&whole, &(kp_call){.note = *note}, true);
    kp_cache_entry entry = {l->action.key, whole.data, whole.size, kp_buffer_text(blob),
                            blob->size};
    bool ok = kp_cache_add(f->runner->cache, &entry, 1, &ignored);
    kp_diag_free(&ignored);
    kp_buffer_free(&whole);
    return ok;
}

static bool fetch_small(fetching *f, const lack *l, const kp_buffer *note, kp_object object)
{
    kp_enter(f->mutex);
    while (f->held + object.size > MOST_HELD)
        kp_await(f->has_room, f->mutex, 60);
    f->held += object.size;
    kp_leave(f->mutex);

    kp_buffer blob = {0};
    bool ok = kp_get_object_into(f->runner->remote, object, &blob) && add_result(f, l, note, &blob);
    kp_buffer_free(&blob);

    kp_enter(f->mutex);
    f->held -= object.size;
    kp_notify_all(f->has_room);
    kp_leave(f->mutex);
    return ok;
}

static bool append_part(void *cache, const void *bytes, size_t size)
{
    kp_diag ignored = {0};
    bool ok = kp_append_blob(cache, bytes, size, &ignored);
    kp_diag_free(&ignored);
    return ok;
}

/* The bytes become an item only once they are checked. */
static bool fetch_large(fetching *f, const lack *l, const kp_buffer *note, kp_object object)
{
    bool ok = kp_get_object(f->runner->remote, object, append_part, f->runner->cache) &&
              add_result(f, l, note, &(kp_buffer){0});
    kp_drop_blob(f->runner->cache);
    return ok;
}

static bool fetch_result(fetching *f, lack *l)
{
    kp_buffer note = {0};
    kp_object object;
    bool ok = kp_get_entry(f->runner->remote, l->action.key, &note, &object) &&
              note.size == f->batch->shared_note_size;
    l->is_large = ok && object.size > MOST_HELD;
    if (ok)
        ok = f->streams ? fetch_large(f, l, &note, object)
                        : !l->is_large && fetch_small(f, l, &note, object);
    kp_buffer_free(&note);
    if (!ok)
        return false;
    kp_action action = {0};
    f->batch->describe(f->batch->context, l->action.number, &action);
    kp_hold_item(f->runner, &action, f->batch->kind, l->action.key);
    kp_note_team_has(f->runner, l->action.key);
    return true;
}

/* The lock keeps the SKUs of one build from all fetching the same result. A fault of the local
 * cache is left for the action to report. */
static bool visit_lack(void *context, size_t item, unsigned worker)
{
    (void)worker;
    fetching *f = context;
    lack *l = &f->lacks.items[item];
    if (f->streams && !l->is_large)
        return true;
    kp_diag ignored = {0};
    bool is_hit = false, ok = kp_begin_work(f->runner->cache, l->action.key.low, &ignored);
    if (ok) {
        l->is_open = !is_here(f, l);
        is_hit = l->is_open && fetch_result(f, l);
        l->is_open = l->is_open && !is_hit;
        ok = kp_end_work(f->runner->cache, l->action.key.low, &ignored);
    }
    kp_diag_free(&ignored);
    kp_enter(f->mutex);
    f->hits += is_hit;
    f->done += f->streams || !l->is_large;
    kp_report_progress(f->runner->options.progress, "fetching", f->done, f->lacks.count);
    kp_leave(f->mutex);
    return ok && kp_can_read_remote(f->runner->remote) &&
           !kp_is_cancelled(f->runner->options.progress);
}

static void fetch_all(fetching *f)
{
    f->done = 0;
    f->streams = false;
    if (kp_can_read_remote(f->runner->remote) &&
        kp_for_each(f->lacks.count, KP_REMOTE_CONNECTIONS, visit_lack, f)) {
        f->streams = true;
        kp_for_each(f->lacks.count, 1, visit_lack, f);
    }
    keep_open(f);
}

static bool delegate(fetching *f, kp_diag *diag)
{
    kp_missing *missing = kp_alloc(f->lacks.count, sizeof *missing);
    for (size_t i = 0; i < f->lacks.count; i++)
        missing[i] = f->lacks.items[i].action;
    bool ok = f->batch->delegate(f->batch->context, missing, f->lacks.count, diag);
    free(missing);
    if (ok)
        fetch_all(f);
    return ok;
}

bool kp_fetch_shared(kp_runner *runner, const kp_batch *batch, const kp_indices *wanted,
                     kp_diag *diag)
{
    if (!runner->remote || batch->always_runs || batch->in_order)
        return true;
    fetching f = {runner, batch};
    KP_EACH (number, wanted) {
        kp_action action = {0};
        batch->describe(batch->context, *number, &action);
        if (action.is_shared)
            KP_PUSH(&f.lacks, (lack){{*number}});
    }
    if (!f.lacks.count)
        return true;
    f.mutex = kp_new_mutex();
    f.has_room = kp_new_condition();
    kp_for_each(f.lacks.count, runner->options.jobs, find_key, &f);
    keep_open(&f);
    fetch_all(&f);
    bool ok = !f.lacks.count || !batch->delegate || kp_is_cancelled(runner->options.progress) ||
              delegate(&f, diag);
    runner->traffic.hits += f.hits;
    runner->traffic.misses += f.lacks.count;
    kp_free_condition(f.has_room);
    kp_free_mutex(f.mutex);
    free(f.lacks.items);
    return ok;
}
