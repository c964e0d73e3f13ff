/* An interruption is a signal, whose handler jumps back to kp_run_escapable. */
#include "base/escape.h"

#include "base/memory.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <time.h>

/* ThreadSanitizer holds most signals back until the code next calls the C library. */
#ifdef __SANITIZE_THREAD__
enum { STOP_SIGNAL = SIGTRAP };
#else
enum { STOP_SIGNAL = SIGURG };
#endif

struct kp_escape {
    bool (*must_leave)(void *context);
    void *context;
    pthread_t worker;
    sigjmp_buf exit;
};

/* That of the work that this thread is running. */
static _Thread_local kp_escape *volatile current;

void kp_take_escape(kp_escape *escape)
{
    siglongjmp(escape->exit, 1);
}

static void on_signal(int number, siginfo_t *info, void *interrupted)
{
    (void)number;
    (void)info;
    kp_escape *escape = current;
    if (!escape || !escape->must_leave(escape->context))
        return;
    /* The jump restores no mask, because saving one would cost each piece of work a system call. */
    pthread_sigmask(SIG_SETMASK, &((ucontext_t *)interrupted)->uc_sigmask, NULL);
    kp_take_escape(escape);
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

kp_escape *kp_new_escape(bool (*must_leave)(void *context), void *context)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, handle_signal);
    kp_escape *escape = kp_alloc(1, sizeof *escape);
    *escape = (kp_escape){must_leave, context};
    return escape;
}

void kp_bind_escape(kp_escape *escape)
{
    accept_signal();
    escape->worker = pthread_self();
}

static bool finishes(kp_escape *escape, kp_task *work, void *context)
{
    if (sigsetjmp(escape->exit, 0))
        return false;
    work(context);
    return true;
}

bool kp_run_escapable(kp_escape *escape, kp_task *work, void *context)
{
    kp_escape *outer = current;
    current = escape;
    bool has_finished = finishes(escape, work, context);
    current = outer;
    return has_finished;
}

bool kp_processor_seconds(const kp_escape *escape, double *seconds)
{
    clockid_t clock;
    struct timespec used;
    if (pthread_getcpuclockid(escape->worker, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return false;
    *seconds = (double)used.tv_sec + (double)used.tv_nsec / 1e9;
    return true;
}

void kp_interrupt(kp_escape *escape)
{
    pthread_kill(escape->worker, STOP_SIGNAL);
}
