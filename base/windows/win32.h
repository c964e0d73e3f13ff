/* What the files of this folder share. */
#pragma once

#include "base/system.h"

#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0A00
#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <windows.h>

#define KP_SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* Windows keeps every handle within 32 bits, so a descriptor is simply the handle. */
static inline HANDLE kp_handle(int descriptor)
{
    return LongToHandle(descriptor);
}

static inline OVERLAPPED kp_at_offset(uint64_t offset)
{
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

/* Returns `succeeded`. If that is false, sets errno from GetLastError. */
bool kp_checked(BOOL succeeded);

/* For a loop around a call that has just failed. A virus scanner or an indexer holds a file for a
 * moment, so this pauses and returns true while another try may help. Keeps GetLastError. */
bool kp_should_retry(unsigned *tries);

/* Windows' own limit, for a path and for a command line. */
enum { KP_LONGEST_WIDE = 32768 };

typedef struct kp_wide {
    WCHAR text[KP_LONGEST_WIDE];
} kp_wide;

/* These three allocate nothing. They set GetLastError when they fail. */
bool kp_widen(kp_wide *out, const char *text);

/* The path in its \\?\ form, which may be long, and in which no name has a special meaning. */
bool kp_widen_path(kp_wide *out, const char *path);

/* The usual form where the path is short enough, since many programs know no other. */
bool kp_widen_plain_path(kp_wide *out, const char *path);

/* `length` may be -1. A lone surrogate is kept, as bytes that are not valid UTF-8. */
void kp_append_narrow(kp_buffer *out, const WCHAR *text, int length);
const char *kp_narrow_path(kp_arena *arena, const WCHAR *path);

/* CreateFileW, for folders too. */
HANDLE kp_open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags);

/* Windows frees the locks of a closed file only when it gets round to it. */
void kp_release_locks_of(int descriptor);

/* Gives the console its own code page back, before this process ends. */
void kp_restore_console(void);
