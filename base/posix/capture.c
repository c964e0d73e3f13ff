#include "base/capture.h"

#include "base/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool start(kp_arena *arena, const kp_strings *words, int output, pid_t *child)
{
    char **arguments = kp_arena_alloc(arena, words->count + 1, sizeof *arguments);
    for (size_t i = 0; i < words->count; i++)
        arguments[i] = kp_arena_string(arena, words->items[i]);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    int failure = posix_spawnp(child, words->items[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure == 0;
}

static const char *read_to_end(kp_arena *arena, int input)
{
    kp_buffer text = {0};
    char block[4096];
    for (ssize_t size; (size = read(input, block, sizeof block)) != 0;) {
        if (size > 0)
            kp_append(&text, block, (size_t)size);
        else if (errno != EINTR)
            break;
    }
    const char *copy = kp_arena_string(arena, kp_buffer_text(&text));
    kp_buffer_free(&text);
    return copy;
}

static bool ends_well(pid_t child)
{
    int outcome;
    while (waitpid(child, &outcome, 0) < 0)
        if (errno != EINTR)
            return false;
    return WIFEXITED(outcome) && WEXITSTATUS(outcome) == 0;
}

const char *kp_capture(kp_arena *arena, const kp_strings *words)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    pid_t child;
    bool started = start(arena, words, ends[1], &child);
    close(ends[1]);
    const char *text = read_to_end(arena, ends[0]);
    close(ends[0]);
    return started && ends_well(child) ? text : NULL;
}
