/* A thread reads the worker's clock now and then, and interrupts the worker to stop the work. */
#include "base/watchdog.h"

#include "base/escape.h"
#include "base/memory.h"
#include "base/system.h"

#define INTERVAL 0.05

struct kp_watchdog {
    kp_thread *thread; /* may be NULL */
    kp_escape *escape;
    atomic_bool is_interruptible;
    atomic_int ending; /* KP_FINISHED until there is a reason to stop */
    kp_mutex *lock;    /* guards all below */
    kp_condition *changed;
    bool is_stopped, is_watching, is_idle;
    bool has_had_work; /* since the last look */
    const atomic_bool *cancelled;
    double allowed;
    double start; /* negative until the watchdog has first seen this work */
};

static bool must_stop(kp_watchdog *dog)
{
    return atomic_load_explicit(&dog->ending, memory_order_relaxed) != KP_FINISHED &&
           atomic_load_explicit(&dog->is_interruptible, memory_order_relaxed);
}

static _Noreturn void leave_work(kp_watchdog *dog)
{
    atomic_store(&dog->is_interruptible, false);
    kp_take_escape(dog->escape);
}

static bool must_leave(void *context)
{
    kp_watchdog *dog = context;
    return must_stop(dog) && atomic_exchange(&dog->is_interruptible, false);
}

static bool is_out_of_time(kp_watchdog *dog)
{
    double now;
    if (!kp_processor_seconds(dog->escape, &now))
        return false;
    if (dog->start < 0)
        dog->start = now;
    return now - dog->start > dog->allowed;
}

static void look(kp_watchdog *dog)
{
    if (dog->cancelled && atomic_load(dog->cancelled))
        atomic_store(&dog->ending, KP_CANCELLED);
    else if (is_out_of_time(dog))
        atomic_store(&dog->ending, KP_OUT_OF_TIME);
    if (must_stop(dog))
        kp_interrupt(dog->escape);
}

static void watch(void *argument)
{
    kp_watchdog *dog = argument;
    kp_enter(dog->lock);
    while (!dog->is_stopped) {
        if (dog->is_watching)
            look(dog);
        dog->is_idle = !dog->is_watching && !dog->has_had_work;
        dog->has_had_work = false;
        if (dog->is_idle)
            kp_await_notice(dog->changed, dog->lock);
        else
            kp_await(dog->changed, dog->lock, INTERVAL);
    }
    kp_leave(dog->lock);
}

kp_watchdog *kp_start_watchdog(void)
{
    kp_watchdog *dog = kp_alloc(1, sizeof *dog);
    dog->escape = kp_new_escape(must_leave, dog);
    dog->lock = kp_new_mutex();
    dog->changed = kp_new_condition();
    dog->thread = kp_start_thread(watch, dog);
    return dog;
}

void kp_stop_watchdog(kp_watchdog *dog)
{
    kp_enter(dog->lock);
    dog->is_stopped = true;
    kp_notify_one(dog->changed);
    kp_leave(dog->lock);
    if (dog->thread)
        kp_join_thread(dog->thread);
    kp_free_condition(dog->changed);
    kp_free_mutex(dog->lock);
    free(dog->escape);
    free(dog);
}

static void begin_watch(kp_watchdog *dog, double seconds, const atomic_bool *cancelled)
{
    kp_enter(dog->lock);
    atomic_store_explicit(&dog->ending, KP_FINISHED, memory_order_relaxed);
    dog->is_watching = dog->has_had_work = true;
    kp_bind_escape(dog->escape);
    dog->cancelled = cancelled;
    dog->allowed = seconds;
    dog->start = -1;
    if (dog->is_idle)
        kp_notify_one(dog->changed);
    dog->is_idle = false;
    kp_leave(dog->lock);
}

typedef struct call {
    kp_watchdog *dog;
    kp_task *work;
    void *context;
} call;

static void make_call(void *context)
{
    const call *wanted = context;
    wanted->work(wanted->context);
    kp_set_interruptible(wanted->dog, false);
}

kp_ending kp_run_watched(kp_watchdog *dog, double seconds, const atomic_bool *cancelled,
                         void (*work)(void *), void *context)
{
    begin_watch(dog, seconds, cancelled);
    bool has_finished = kp_run_escapable(dog->escape, make_call, &(call){dog, work, context});
    kp_enter(dog->lock);
    dog->is_watching = false;
    kp_leave(dog->lock);
    return has_finished ? KP_FINISHED : (kp_ending)atomic_load(&dog->ending);
}

void kp_allow(kp_watchdog *dog, double seconds)
{
    kp_enter(dog->lock);
    dog->allowed = seconds;
    kp_leave(dog->lock);
}

bool kp_set_interruptible(kp_watchdog *dog, bool is_interruptible)
{
    bool was = atomic_load_explicit(&dog->is_interruptible, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    atomic_store_explicit(&dog->is_interruptible, is_interruptible, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    if (must_stop(dog))
        leave_work(dog);
    return was;
}

void kp_abandon_work(kp_watchdog *dog)
{
    kp_set_interruptible(dog, false);
    atomic_store(&dog->ending, KP_ABANDONED);
    leave_work(dog);
}
