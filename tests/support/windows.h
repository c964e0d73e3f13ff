/* The POSIX functions that C tests use and that Windows lacks. */
#pragma once

#include "base/search.h"

#include <direct.h>
#include <errno.h>
#include <process.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static inline char *strsep(char **rest, const char *separators)
{
    char *start = *rest, *end = start ? strpbrk(start, separators) : NULL;
    *rest = end ? end + 1 : NULL;
    if (end)
        *end = '\0';
    return start;
}

static inline char *mkdtemp(char *path)
{
    char *digits = path + strlen(path) - 6;
    for (unsigned number = (unsigned)_getpid() << 8;; number++) {
        snprintf(digits, 7, "%06x", number & 0xffffff);
        if (_mkdir(path) == 0)
            return path;
        if (errno != EEXIST)
            return NULL;
    }
}

/* The first two are of base/system.h, whose other names clash with the packager's. */
bool kp_remove_name(const char *path);
bool kp_replace_file(int descriptor, const char *from, const char *to);
int __stdcall CreateHardLinkA(const char *name, const char *existing, void *security);

/* Stands for a test that cannot apply. tests/support/run_file.lua prints the reason. */
#define NOT_ON_WINDOWS(name, reason)                                                               \
    static void name(void **unused)                                                                \
    {                                                                                              \
        puts("# reason: " reason);                                                                 \
        skip();                                                                                    \
    }

/* Windows' own would refuse a file that is open, and a name that is taken. */
#define unlink(path) (kp_remove_name(path) ? 0 : -1)
#define rename(from, to) (kp_replace_file(-1, from, to) ? 0 : -1)
#define link(existing, name) (CreateHardLinkA(name, existing, NULL) ? 0 : -1)
#define memmem(...) ((void *)kp_find_bytes(__VA_ARGS__))
#define rand_r(seed) ((int)((*(seed) = *(seed)*1103515245 + 12345) >> 16))
#define alarm(seconds) ((void)0) /* run_file.lua has a limit of its own */
#define tell tell_of_changes     /* <io.h> has that name */
#define setenv(name, value, replaces) _putenv_s(name, value)
#define unsetenv(name) _putenv_s(name, "")
