#include "base/process.h"

#include "base/files.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t running_child, caught_signal;

void kp_set_up_process(void)
{
    signal(SIGXFSZ, SIG_IGN);
}

static void pass_on(int number)
{
    int cause = errno;
    caught_signal = number;
    kill(running_child, number);
    errno = cause;
}

/* Not posix_spawn, which cannot have the child told when this process is killed. Returns -1 and
 * sets errno if the program did not start. */
static pid_t start_child(const char *const *arguments)
{
    union {
        const char *const *given;
        char *const *for_exec; /* which only reads them */
    } list = {arguments};
    int ends[2], failure = 0;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        if (getppid() == parent)
            execvp(arguments[0], list.for_exec);
        failure = errno;
        _exit(write(ends[1], &failure, sizeof failure) > 0 ? 127 : 126);
    }
    failure = child < 0 ? errno : 0;
    close(ends[1]);
    if (child > 0 && read(ends[0], &failure, sizeof failure) > 0)
        waitpid(child, NULL, 0);
    close(ends[0]);
    errno = failure;
    return failure ? -1 : child;
}

bool kp_run_program(const char *const *arguments, int *status, kp_diag *diag)
{
    pid_t child = start_child(arguments);
    if (child < 0)
        return kp_fail_errno(diag, arguments[0], "run");

    running_child = child;
    struct sigaction before[KP_COUNT(stop_signals)];
    for (size_t i = 0; i < KP_COUNT(stop_signals); i++)
        if (sigaction(stop_signals[i], NULL, &before[i]) == 0 && before[i].sa_handler != SIG_IGN)
            sigaction(stop_signals[i],
                      &(struct sigaction){.sa_handler = pass_on, .sa_flags = SA_RESTART}, NULL);
    int outcome = 0;
    bool ok = waitpid(child, &outcome, 0) == child || kp_fail_errno(diag, arguments[0], "wait for");
    for (size_t i = 0; i < KP_COUNT(stop_signals); i++)
        sigaction(stop_signals[i], &before[i], NULL);
    if (caught_signal)
        raise(caught_signal);
    *status = WIFEXITED(outcome) ? WEXITSTATUS(outcome) : 128 + WTERMSIG(outcome);
    return ok;
}

const char *kp_own_path(kp_arena *arena)
{
    return kp_real_path(arena, "/proc/self/exe");
}

bool kp_change_folder(const char *path, kp_diag *diag)
{
    return chdir(path) == 0 || kp_fail_errno(diag, path, "enter the folder");
}

unsigned kp_core_count(void)
{
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

bool kp_is_terminal(FILE *stream)
{
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && kind && !kp_equal(kind, "dumb");
}

double kp_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
