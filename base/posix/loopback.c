#include "base/loopback.h"

#include "base/programs.h"
#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <unistd.h>

int kp_listen_on_loopback(unsigned *port, kp_diag *diag)
{
    struct sockaddr_in address = {AF_INET, htons((uint16_t)*port), {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), on = 1;
    if (listener >= 0 && setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
        bind(listener, (struct sockaddr *)&address, size) == 0 &&
        listen(listener, SOMAXCONN) == 0 &&
        getsockname(listener, (struct sockaddr *)&address, &size) == 0) {
        *port = ntohs(address.sin_port);
        return listener;
    }
    kp_fail(diag, KP_NOWHERE, "cannot listen on port %u: %s", *port, strerror(errno));
    kp_cure(diag, "choose another with --port, or leave that out to get a free one");
    if (listener >= 0)
        close(listener);
    return -1;
}

bool kp_get_random_bytes(void *bytes, size_t size)
{
    return getentropy(bytes, size) == 0;
}

bool kp_open_in_browser(const char *address, kp_diag *diag)
{
    kp_arena arena = {0};
    const char *opener = kp_find_program(&arena, "xdg-open");
    char *words[] = {kp_arena_string(&arena, "xdg-open"), kp_arena_string(&arena, address), NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    /* In a session of its own, the browser does not get the terminal's Ctrl-C. */
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    int failure =
        opener ? posix_spawn(NULL, opener, &actions, &attributes, words, environ) : ENOENT;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    kp_arena_free(&arena);
    return !failure || kp_fail(diag, KP_NOWHERE, "cannot run xdg-open: %s", strerror(failure));
}
