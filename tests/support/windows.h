/* The POSIX functions that C tests use and that Windows lacks. */
#pragma once

#include <direct.h>
#include <errno.h>
#include <process.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

#define setenv(name, value, replaces) _putenv_s(name, value)
#define unsetenv(name) _putenv_s(name, "")
