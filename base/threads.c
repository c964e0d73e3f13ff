#include "base/threads.h"

#include "base/memory.h"
#include "base/system.h"

#include <stdatomic.h>

enum { SLOTS_PER_JOB = 8 };

typedef struct shared_state {
    const kp_pipeline *pipeline;
    size_t slots;
    kp_mutex *lock; /* guards all below */
    kp_condition *slot_freed, *item_ready;
    bool *ready; /* by slot */
    size_t claimed, consumed;
    unsigned workers;
    bool stopped;
} shared_state;

size_t kp_pipeline_slots(unsigned jobs)
{
    return (size_t)jobs * SLOTS_PER_JOB;
}

static void work(void *argument)
{
    shared_state *shared = argument;
    const kp_pipeline *pipeline = shared->pipeline;
    kp_enter(shared->lock);
    unsigned worker = shared->workers++;
    while (!shared->stopped && shared->claimed < pipeline->count) {
        if (shared->claimed - shared->consumed == shared->slots) {
            kp_await_notice(shared->slot_freed, shared->lock);
            continue;
        }
        size_t item = shared->claimed++, slot = item % shared->slots;
        kp_leave(shared->lock);
        pipeline->produce(pipeline->context, item, slot, worker);
        kp_enter(shared->lock);
        shared->ready[slot] = true;
        if (item == shared->consumed)
            kp_notify_one(shared->item_ready);
    }
    kp_leave(shared->lock);
}

static bool consume_all(shared_state *shared)
{
    const kp_pipeline *pipeline = shared->pipeline;
    bool ok = true;
    kp_enter(shared->lock);
    for (size_t item = 0; ok && item < pipeline->count; item++) {
        size_t slot = item % shared->slots;
        while (!shared->ready[slot])
            kp_await_notice(shared->item_ready, shared->lock);
        kp_leave(shared->lock);
        ok = pipeline->consume(pipeline->context, item, slot);
        kp_enter(shared->lock);
        shared->ready[slot] = false;
        shared->consumed++;
        kp_notify_one(shared->slot_freed);
    }
    shared->stopped = true;
    kp_notify_all(shared->slot_freed);
    kp_leave(shared->lock);
    return ok;
}

static bool run_alone(const kp_pipeline *pipeline)
{
    for (size_t item = 0; item < pipeline->count; item++) {
        pipeline->produce(pipeline->context, item, 0, 0);
        if (!pipeline->consume(pipeline->context, item, 0))
            return false;
    }
    return true;
}

bool kp_run_pipeline(const kp_pipeline *pipeline)
{
    size_t wanted = pipeline->jobs < pipeline->count ? pipeline->jobs : pipeline->count;
    if (wanted < 2)
        return run_alone(pipeline);
    shared_state shared = {.pipeline = pipeline,
                           .slots = kp_pipeline_slots(pipeline->jobs),
                           .lock = kp_new_mutex(),
                           .slot_freed = kp_new_condition(),
                           .item_ready = kp_new_condition()};
    shared.ready = kp_alloc(shared.slots, sizeof *shared.ready);
    kp_thread **threads = kp_alloc(wanted, sizeof(kp_thread *));
    size_t started = 0;
    while (started < wanted && (threads[started] = kp_start_thread(work, &shared)))
        started++;
    bool ok = started ? consume_all(&shared) : run_alone(pipeline);
    for (size_t i = 0; i < started; i++)
        kp_join_thread(threads[i]);
    kp_free_condition(shared.slot_freed);
    kp_free_condition(shared.item_ready);
    kp_free_mutex(shared.lock);
    free(threads);
    free(shared.ready);
    return ok;
}

void kp_run_both(unsigned jobs, kp_task *first, kp_task *second, void *context)
{
    kp_thread *thread = jobs > 1 ? kp_start_thread(second, context) : NULL;
    first(context);
    if (thread)
        kp_join_thread(thread);
    else
        second(context);
}

typedef struct loop {
    size_t count;
    kp_item_visitor *visit;
    void *context;
    atomic_size_t next;
    atomic_uint workers;
    atomic_bool stopped;
} loop;

static void visit_items(loop *shared, unsigned worker)
{
    while (!shared->stopped) {
        size_t item = shared->next++;
        if (item >= shared->count)
            return;
        if (!shared->visit(shared->context, item, worker))
            shared->stopped = true;
    }
}

static void join_loop(void *argument)
{
    loop *shared = argument;
    visit_items(shared, ++shared->workers);
}

bool kp_for_each(size_t count, unsigned jobs, kp_item_visitor *visit, void *context)
{
    loop shared = {.count = count, .visit = visit, .context = context};
    size_t wanted = jobs < count ? jobs : count, started = 0;
    kp_thread **threads = wanted > 1 ? kp_alloc(wanted, sizeof(kp_thread *)) : NULL;
    while (started + 1 < wanted && (threads[started] = kp_start_thread(join_loop, &shared)))
        started++;
    visit_items(&shared, 0);
    for (size_t i = 0; i < started; i++)
        kp_join_thread(threads[i]);
    free(threads);
    return !shared.stopped;
}

kp_mutex *kp_library_mutex(void)
{
    return kp_named_mutex(KP_LIBRARY_MUTEX);
}
