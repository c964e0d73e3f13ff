#include "base/threads.h"

#include "base/memory.h"
#include "base/system.h"

#include <pthread.h>
#include <time.h>

struct kp_mutex {
    pthread_mutex_t lock;
};

kp_mutex *kp_new_mutex(void)
{
    kp_mutex *mutex = kp_alloc(1, sizeof *mutex);
    pthread_mutex_init(&mutex->lock, NULL);
    return mutex;
}

kp_mutex *kp_named_mutex(kp_mutex_name name)
{
    static kp_mutex mutexes[KP_MUTEX_NAMES] = {
        {PTHREAD_MUTEX_INITIALIZER}, {PTHREAD_MUTEX_INITIALIZER}, {PTHREAD_MUTEX_INITIALIZER}};
    return &mutexes[name];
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

void kp_await_notice(kp_condition *condition, kp_mutex *mutex)
{
    pthread_cond_wait(&condition->notice, &mutex->lock);
}

void kp_notify_one(kp_condition *condition)
{
    pthread_cond_signal(&condition->notice);
}

void kp_notify_all(kp_condition *condition)
{
    pthread_cond_broadcast(&condition->notice);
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
