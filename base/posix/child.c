#include "base/child.h"

#include "base/process.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHECK_MILLISECONDS = 50 };

typedef struct start {
    const char *program, *folder;
    kp_strings words, environment;
    int input, output; /* -1 for none */
    pid_t group;       /* 0 for a new one */
    bool has_our_environment;
} start;

static char **list_of(const kp_strings *strings, kp_arena *arena)
{
    char **list = kp_arena_alloc(arena, strings->count + 1, sizeof *list);
    for (size_t i = 0; i < strings->count; i++)
        list[i] = kp_arena_string(arena, strings->items[i]);
    return list;
}

static void redirect(posix_spawn_file_actions_t *actions, int descriptor, int as)
{
    if (descriptor >= 0)
        posix_spawn_file_actions_adddup2(actions, descriptor, as);
    else
        posix_spawn_file_actions_addopen(actions, as, "/dev/null", O_RDWR, 0);
}

/* Sets errno on failure. */
static bool spawn(const start *s, pid_t *pid)
{
    kp_arena arena = {0};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawn_file_actions_init(&actions);
    redirect(&actions, s->input, STDIN_FILENO);
    redirect(&actions, s->output, STDOUT_FILENO);
    redirect(&actions, s->output, STDERR_FILENO);
    posix_spawn_file_actions_addchdir_np(&actions, s->folder);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setpgroup(&attributes, s->group);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    int failure = posix_spawn(pid, s->program, &actions, &attributes, list_of(&s->words, &arena),
                              s->has_our_environment ? environ : list_of(&s->environment, &arena));
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    kp_arena_free(&arena);
    errno = failure;
    return failure == 0;
}

/* The guard leads the child's process group, and kills that once its input ends. The system ends
 * the input when this process dies, however it does. A cooker's `kill 0` must not remove it. */
static bool start_guard(pid_t *guard, int *lifeline)
{
    const char *words[] = {"sh", "-c", "trap '' HUP INT TERM; read line; kill -9 0"};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    bool ok = spawn(&(start){"/bin/sh", "/", {words, KP_COUNT(words)}, {0}, ends[0], -1}, guard);
    int cause = errno;
    close(ends[0]);
    *lifeline = ends[1];
    if (!ok)
        close(ends[1]);
    errno = cause;
    return ok;
}

static void reap(pid_t pid)
{
    while (waitpid(pid, NULL, 0) < 0 && errno == EINTR) {}
}

/* Waits for up to that long. False once there can be no more. */
static bool take_printed(int input, int milliseconds, kp_buffer *printed)
{
    char block[65536];
    if (poll(&(struct pollfd){input, POLLIN}, 1, milliseconds) <= 0)
        return true;
    ssize_t size = read(input, block, sizeof block);
    if (size > 0)
        kp_append(printed, block, (size_t)size);
    return size > 0 || (size < 0 && errno == EINTR);
}

/* The pipe's end is no sign of the child's: either may come first. */
static void follow(const kp_child *child, pid_t pid, int input, kp_child_result *result)
{
    double started = kp_seconds();
    bool is_open = true;
    int outcome = 0;
    for (useconds_t nap = 20; waitpid(pid, &outcome, WNOHANG) != pid;) {
        if (kp_passes_limit(child, started, result)) {
            kill(pid, SIGKILL);
            reap(pid);
            return;
        }
        if (is_open) {
            is_open = take_printed(input, CHECK_MILLISECONDS, &result->printed);
        } else {
            usleep(nap);
            nap += nap < CHECK_MILLISECONDS * 100 ? nap / 2 : 0;
        }
    }
    if (is_open)
        take_printed(input, 0, &result->printed);
    result->ending = WIFEXITED(outcome) ? KP_EXITED : KP_CRASHED;
    result->status = WIFEXITED(outcome) ? WEXITSTATUS(outcome) : WTERMSIG(outcome);
}

bool kp_run_child(const kp_child *child, kp_child_result *result, kp_diag *diag)
{
    *result = (kp_child_result){0};
    pid_t guard, pid;
    int lifeline, ends[2] = {-1, -1};
    if (!start_guard(&guard, &lifeline))
        return kp_fail_errno(diag, "/bin/sh", "run");
    bool ok = (pipe2(ends, O_CLOEXEC) == 0 &&
               spawn(&(start){child->program, child->folder, child->words, child->environment, -1,
                              ends[1], guard, child->has_our_environment},
                     &pid)) ||
              kp_fail_errno(diag, child->program, "run");
    close(ends[1]);
    if (ok)
        follow(child, pid, ends[0], result);
    kill(-guard, SIGKILL);
    reap(guard);
    close(ends[0]);
    close(lifeline);
    return ok;
}

void kp_add_fixed_environment(kp_strings *environment, const char *home, kp_arena *arena)
{
    static const char *const fixed[] = {"PATH=/usr/local/bin:/usr/bin:/bin", "LC_ALL=C.UTF-8",
                                        "TZ=UTC", "SOURCE_DATE_EPOCH=946684800"};
    for (size_t i = 0; i < KP_COUNT(fixed); i++)
        KP_PUSH(environment, fixed[i]);
    KP_PUSH(environment, kp_arena_format(arena, "HOME=%s", home));
    KP_PUSH(environment, kp_arena_format(arena, "TMPDIR=%s", home));
}

const char *kp_temporary_folder(kp_arena *arena)
{
    (void)arena;
    return "/tmp";
}

void kp_append_child_command(kp_buffer *out, const kp_child *child)
{
    kp_append_string(out, "cd ");
    kp_append_shell_word(out, child->folder);
    kp_append_string(out, " && env -i");
    KP_EACH (variable, &child->environment) {
        kp_append_char(out, ' ');
        kp_append_shell_word(out, *variable);
    }
    for (size_t i = 0; i < child->words.count; i++) {
        kp_append_char(out, ' ');
        kp_append_shell_word(out, i ? child->words.items[i] : child->program);
    }
}
