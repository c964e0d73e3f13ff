#include "base/process.h"

#include "base/files.h"
#include "base/text.h"

#include <errno.h>
#include <sched.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

bool kp_run_program(const char *const *arguments, int *status, kp_diag *diag)
{
    union {
        const char *const *given;
        char *const *for_spawn; /* which only reads them */
    } list = {arguments};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    pid_t child;
    int failure = posix_spawnp(&child, arguments[0], &actions, NULL, list.for_spawn, environ);
    posix_spawn_file_actions_destroy(&actions);
    errno = failure;
    if (failure)
        return kp_fail_errno(diag, arguments[0], "run");

    int outcome;
    while (waitpid(child, &outcome, 0) < 0)
        if (errno != EINTR)
            return kp_fail_errno(diag, arguments[0], "wait for");
    *status = WIFEXITED(outcome) ? WEXITSTATUS(outcome) : 128 + WTERMSIG(outcome);
    return true;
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
