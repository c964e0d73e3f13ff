/* A thread reads the worker's clock now and then. To stop the work it sends the worker a signal,
 * whose handler jumps back to kp_run_watched. */
#include "base/watchdog.h"

#include "base/memory.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <time.h>

enum { SECOND = 1000000000, INTERVAL = SECOND / 20 };

/* ThreadSanitizer holds most signals back until the code next calls the C library. */
#ifdef __SANITIZE_THREAD__
enum { STOP_SIGNAL = SIGTRAP };
#else
enum { STOP_SIGNAL = SIGURG };
#endif

struct kp_watchdog {
    pthread_t thread;
    bool has_thread;
    sigjmp_buf exit;
    atomic_bool is_interruptible;
    atomic_int ending;    /* KP_FINISHED until there is a reason to stop */
    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t changed;
    bool is_stopped, is_watching, is_idle;
    bool has_had_work; /* since the last look */
    pthread_t worker;
    const atomic_bool *cancelled;
    double allowed;
    double start; /* negative until the watchdog has first seen this work */
};

/* The watchdog of the work that this thread is running. */
static _Thread_local kp_watchdog *volatile current;

static bool must_stop(kp_watchdog *dog)
{
    return atomic_load_explicit(&dog->ending, memory_order_relaxed) != KP_FINISHED &&
           atomic_load_explicit(&dog->is_interruptible, memory_order_relaxed);
}

static _Noreturn void leave_work(kp_watchdog *dog)
{
    atomic_store(&dog->is_interruptible, false);
    siglongjmp(dog->exit, 1);
}

static void on_signal(int number, siginfo_t *info, void *interrupted)
{
    (void)number;
    (void)info;
    kp_watchdog *dog = current;
    if (!dog || !must_stop(dog))
        return;
    /* The jump restores no mask, because saving one would cost each piece of work a system call. */
    atomic_store(&dog->is_interruptible, false);
    pthread_sigmask(SIG_SETMASK, &((ucontext_t *)interrupted)->uc_sigmask, NULL);
    leave_work(dog);
}

static void handle_signal(void)
{
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(STOP_SIGNAL, &action, NULL);
}

/* A process inherits blocked signals from the one that starts it. */
static void accept_signal(void)
{
    static _Thread_local bool is_accepted;
    if (is_accepted)
        return;
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, STOP_SIGNAL);
    is_accepted = pthread_sigmask(SIG_UNBLOCK, &signals, NULL) == 0;
}

static bool is_out_of_time(kp_watchdog *dog)
{
    clockid_t clock;
    struct timespec used;
    if (pthread_getcpuclockid(dog->worker, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return false;
    double now = (double)used.tv_sec + (double)used.tv_nsec / SECOND;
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
        pthread_kill(dog->worker, STOP_SIGNAL);
}

static void wait_an_interval(kp_watchdog *dog)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_sec += (until.tv_nsec + INTERVAL) / SECOND;
    until.tv_nsec = (until.tv_nsec + INTERVAL) % SECOND;
    pthread_cond_timedwait(&dog->changed, &dog->lock, &until);
}

static void *watch(void *argument)
{
    kp_watchdog *dog = argument;
    pthread_mutex_lock(&dog->lock);
    while (!dog->is_stopped) {
        if (dog->is_watching)
            look(dog);
        dog->is_idle = !dog->is_watching && !dog->has_had_work;
        dog->has_had_work = false;
        if (dog->is_idle)
            pthread_cond_wait(&dog->changed, &dog->lock);
        else
            wait_an_interval(dog);
    }
    pthread_mutex_unlock(&dog->lock);
    return NULL;
}

kp_watchdog *kp_start_watchdog(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, handle_signal);
    kp_watchdog *dog = kp_alloc(1, sizeof *dog);
    pthread_mutex_init(&dog->lock, NULL);
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&dog->changed, &steady);
    pthread_condattr_destroy(&steady);
    dog->has_thread = pthread_create(&dog->thread, NULL, watch, dog) == 0;
    return dog;
}

void kp_stop_watchdog(kp_watchdog *dog)
{
    pthread_mutex_lock(&dog->lock);
    dog->is_stopped = true;
    pthread_cond_signal(&dog->changed);
    pthread_mutex_unlock(&dog->lock);
    if (dog->has_thread)
        pthread_join(dog->thread, NULL);
    pthread_cond_destroy(&dog->changed);
    pthread_mutex_destroy(&dog->lock);
    free(dog);
}

static void begin_watch(kp_watchdog *dog, double seconds, const atomic_bool *cancelled)
{
    accept_signal();
    pthread_mutex_lock(&dog->lock);
    atomic_store_explicit(&dog->ending, KP_FINISHED, memory_order_relaxed);
    dog->is_watching = dog->has_had_work = true;
    dog->worker = pthread_self();
    dog->cancelled = cancelled;
    dog->allowed = seconds;
    dog->start = -1;
    if (dog->is_idle)
        pthread_cond_signal(&dog->changed);
    dog->is_idle = false;
    pthread_mutex_unlock(&dog->lock);
}

static bool finishes(kp_watchdog *dog, void (*work)(void *), void *context)
{
    if (sigsetjmp(dog->exit, 0))
        return false;
    work(context);
    kp_set_interruptible(dog, false);
    return true;
}

kp_ending kp_run_watched(kp_watchdog *dog, double seconds, const atomic_bool *cancelled,
                         void (*work)(void *), void *context)
{
    kp_watchdog *outer = current;
    begin_watch(dog, seconds, cancelled);
    current = dog;
    bool has_finished = finishes(dog, work, context);
    current = outer;
    pthread_mutex_lock(&dog->lock);
    dog->is_watching = false;
    pthread_mutex_unlock(&dog->lock);
    return has_finished ? KP_FINISHED : (kp_ending)atomic_load(&dog->ending);
}

void kp_allow(kp_watchdog *dog, double seconds)
{
    pthread_mutex_lock(&dog->lock);
    dog->allowed = seconds;
    pthread_mutex_unlock(&dog->lock);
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
