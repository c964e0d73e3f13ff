#include "base/threads.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

enum { SLOTS_PER_JOB = 8 };

typedef struct shared_state {
    const kp_pipeline *pipeline;
    size_t slots;
    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t slot_freed, item_ready;
    bool *ready; /* by slot */
    size_t claimed, consumed;
    unsigned workers;
    bool stopped;
} shared_state;

size_t kp_pipeline_slots(unsigned jobs)
{
    return (size_t)jobs * SLOTS_PER_JOB;
}

static void *work(void *argument)
{
    shared_state *shared = argument;
    const kp_pipeline *pipeline = shared->pipeline;
    pthread_mutex_lock(&shared->lock);
    unsigned worker = shared->workers++;
    while (!shared->stopped && shared->claimed < pipeline->count) {
        if (shared->claimed - shared->consumed == shared->slots) {
            pthread_cond_wait(&shared->slot_freed, &shared->lock);
            continue;
        }
        size_t item = shared->claimed++, slot = item % shared->slots;
        pthread_mutex_unlock(&shared->lock);
        pipeline->produce(pipeline->context, item, slot, worker);
        pthread_mutex_lock(&shared->lock);
        shared->ready[slot] = true;
        if (item == shared->consumed)
            pthread_cond_signal(&shared->item_ready);
    }
    pthread_mutex_unlock(&shared->lock);
    return NULL;
}

static bool consume_all(shared_state *shared)
{
    const kp_pipeline *pipeline = shared->pipeline;
    bool ok = true;
    pthread_mutex_lock(&shared->lock);
    for (size_t item = 0; ok && item < pipeline->count; item++) {
        size_t slot = item % shared->slots;
        while (!shared->ready[slot])
            pthread_cond_wait(&shared->item_ready, &shared->lock);
        pthread_mutex_unlock(&shared->lock);
        ok = pipeline->consume(pipeline->context, item, slot);
        pthread_mutex_lock(&shared->lock);
        shared->ready[slot] = false;
        shared->consumed++;
        pthread_cond_signal(&shared->slot_freed);
    }
    shared->stopped = true;
    pthread_cond_broadcast(&shared->slot_freed);
    pthread_mutex_unlock(&shared->lock);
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
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .slot_freed = PTHREAD_COND_INITIALIZER,
                           .item_ready = PTHREAD_COND_INITIALIZER};
    shared.ready = kp_alloc(shared.slots, sizeof *shared.ready);
    pthread_t *threads = kp_alloc(wanted, sizeof *threads);
    size_t started = 0;
    while (started < wanted && pthread_create(&threads[started], NULL, work, &shared) == 0)
        started++;
    bool ok = started ? consume_all(&shared) : run_alone(pipeline);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    pthread_cond_destroy(&shared.slot_freed);
    pthread_cond_destroy(&shared.item_ready);
    pthread_mutex_destroy(&shared.lock);
    free(threads);
    free(shared.ready);
    return ok;
}

typedef struct call {
    kp_task *task;
    void *context;
} call;

static void *make_call(void *argument)
{
    const call *wanted = argument;
    wanted->task(wanted->context);
    return NULL;
}

void kp_run_both(unsigned jobs, kp_task *first, kp_task *second, void *context)
{
    pthread_t thread;
    call other = {second, context};
    bool is_started = jobs > 1 && pthread_create(&thread, NULL, make_call, &other) == 0;
    first(context);
    if (is_started)
        pthread_join(thread, NULL);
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

static void *join_loop(void *argument)
{
    loop *shared = argument;
    visit_items(shared, ++shared->workers);
    return NULL;
}

bool kp_for_each(size_t count, unsigned jobs, kp_item_visitor *visit, void *context)
{
    loop shared = {.count = count, .visit = visit, .context = context};
    size_t wanted = jobs < count ? jobs : count, started = 0;
    pthread_t *threads = wanted > 1 ? kp_alloc(wanted, sizeof *threads) : NULL;
    while (started + 1 < wanted && pthread_create(&threads[started], NULL, join_loop, &shared) == 0)
        started++;
    visit_items(&shared, 0);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    free(threads);
    return !shared.stopped;
}

struct kp_mutex {
    pthread_mutex_t lock;
};

kp_mutex *kp_new_mutex(void)
{
    kp_mutex *mutex = kp_alloc(1, sizeof *mutex);
    pthread_mutex_init(&mutex->lock, NULL);
    return mutex;
}

kp_mutex *kp_library_mutex(void)
{
    static kp_mutex mutex = {PTHREAD_MUTEX_INITIALIZER};
    return &mutex;
}

void kp_free_mutex(kp_mutex *mutex)
{
    if (mutex)
        pthread_mutex_destroy(&mutex->lock);
    free(mutex);
}

void kp_enter(kp_mutex *mutex)
{
    pthread_mutex_lock(&mutex->lock);
}

void kp_leave(kp_mutex *mutex)
{
    pthread_mutex_unlock(&mutex->lock);
}

struct kp_condition {
    pthread_cond_t notice;
};

kp_condition *kp_new_condition(void)
{
    kp_condition *condition = kp_alloc(1, sizeof *condition);
    pthread_cond_init(&condition->notice, NULL);
    return condition;
}

void kp_free_condition(kp_condition *condition)
{
    pthread_cond_destroy(&condition->notice);
    free(condition);
}

void kp_await(kp_condition *condition, kp_mutex *mutex, double seconds)
{
    enum { BILLION = 1000000000 };
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &end);
    int64_t nanoseconds = end.tv_nsec + (int64_t)(seconds * BILLION);
    end.tv_sec += (time_t)(nanoseconds / BILLION);
    end.tv_nsec = (long)(nanoseconds % BILLION);
    pthread_cond_clockwait(&condition->notice, &mutex->lock, CLOCK_MONOTONIC, &end);
}

void kp_notify_all(kp_condition *condition)
{
    pthread_cond_broadcast(&condition->notice);
}

struct kp_thread {
    pthread_t id;
    call call;
};

kp_thread *kp_start_thread(kp_task *task, void *context)
{
    kp_thread *thread = kp_alloc(1, sizeof *thread);
    thread->call = (call){task, context};
    if (pthread_create(&thread->id, NULL, make_call, &thread->call) == 0)
        return thread;
    free(thread);
    return NULL;
}

void kp_join_thread(kp_thread *thread)
{
    pthread_join(thread->id, NULL);
    free(thread);
}
