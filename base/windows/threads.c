#include "base/threads.h"

#include "base/clock.h"
#include "base/windows/win32.h"

#include <process.h>

/* What Linux gives a thread. It is only reserved. */
enum { STACK_SIZE = 8 << 20 };

/* A zeroed lock or condition is ready. */
struct kp_mutex {
    SRWLOCK lock;
};

struct kp_condition {
    CONDITION_VARIABLE notice;
};

struct kp_thread {
    HANDLE handle;
    kp_task *task;
    void *context;
};

kp_mutex *kp_new_mutex(void)
{
    return kp_alloc(1, sizeof(kp_mutex));
}

kp_mutex *kp_named_mutex(kp_mutex_name name)
{
    static kp_mutex mutexes[KP_MUTEX_NAMES];
    return &mutexes[name];
}

void kp_free_mutex(kp_mutex *mutex)
{
    free(mutex);
}

void kp_enter(kp_mutex *mutex)
{
    AcquireSRWLockExclusive(&mutex->lock);
}

void kp_leave(kp_mutex *mutex)
{
    ReleaseSRWLockExclusive(&mutex->lock);
}

kp_condition *kp_new_condition(void)
{
    return kp_alloc(1, sizeof(kp_condition));
}

void kp_free_condition(kp_condition *condition)
{
    free(condition);
}

void kp_await(kp_condition *condition, kp_mutex *mutex, double seconds)
{
    DWORD milliseconds = seconds > 0 ? (DWORD)(seconds * 1000) + 1 : 0;
    SleepConditionVariableSRW(&condition->notice, &mutex->lock, milliseconds, 0);
}

void kp_await_notice(kp_condition *condition, kp_mutex *mutex)
{
    SleepConditionVariableSRW(&condition->notice, &mutex->lock, INFINITE, 0);
}

void kp_notify_one(kp_condition *condition)
{
    WakeConditionVariable(&condition->notice);
}

void kp_notify_all(kp_condition *condition)
{
    WakeAllConditionVariable(&condition->notice);
}

static unsigned __stdcall run_task(void *argument)
{
    const kp_thread *thread = argument;
    thread->task(thread->context);
    return 0;
}

kp_thread *kp_start_thread(kp_task *task, void *context)
{
    kp_thread *thread = kp_alloc(1, sizeof *thread);
    *thread = (kp_thread){NULL, task, context};
    thread->handle = (HANDLE)_beginthreadex(NULL, STACK_SIZE, run_task, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (thread->handle)
        return thread;
    free(thread);
    return NULL;
}

void kp_join_thread(kp_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}

void kp_sleep(unsigned milliseconds)
{
    Sleep(milliseconds);
}
