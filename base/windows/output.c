/* Older versions of Windows, FAT and most network disks neither remove nor replace a file that is
 * open or mapped. They do let it be renamed. So it is moved aside, under a name that the next run
 * takes for litter. */
#include "base/output.h"

#include "base/path.h"
#include "base/scratch.h"
#include "base/text.h"
#include "base/windows/win32.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <wchar.h>

/* MinGW's headers lack some of these. */
enum { DISPOSITION_EX = 21, RENAME_EX = 22 };
enum { REMOVES = 1, REPLACES = 1, AS_POSIX_DOES = 2, REMOVES_READ_ONLY = 0x10 };

bool kp_set_file_size(int descriptor, uint64_t size)
{
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = (LONGLONG)size};
    return kp_checked(
        SetFileInformationByHandle(kp_handle(descriptor), FileEndOfFileInfo, &end, sizeof end));
}

bool kp_sync_file(int descriptor)
{
    return kp_checked(FlushFileBuffers(kp_handle(descriptor)));
}

/* Not every disk can sync a folder, and NTFS logs a rename in any case. */
bool kp_sync_folder(const char *path)
{
    HANDLE folder = kp_open_handle(path, GENERIC_WRITE, OPEN_EXISTING, 0);
    if (folder != INVALID_HANDLE_VALUE) {
        FlushFileBuffers(folder);
        CloseHandle(folder);
    }
    return true;
}

void kp_output_reserve(const kp_output *output, uint64_t size)
{
    FILE_ALLOCATION_INFO room = {.AllocationSize.QuadPart = (LONGLONG)size};
    LARGE_INTEGER now;
    if (GetFileSizeEx(kp_handle(output->descriptor), &now) && (uint64_t)now.QuadPart < size)
        SetFileInformationByHandle(kp_handle(output->descriptor), FileAllocationInfo, &room,
                                   sizeof room);
}

/* Windows starts by itself. */
void kp_output_start_sync(const kp_output *output)
{
    (void)output;
}

/* Windows has no such hint. */
void kp_drop_cached_pages(const char *path)
{
    (void)path;
}

static void set_time(const char *path, FILETIME time)
{
    HANDLE file = kp_open_handle(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE)
        return;
    SetFileTime(file, NULL, &time, &time);
    CloseHandle(file);
}

void kp_touch(const char *path)
{
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    set_time(path, now);
}

/* A file's name alone decides that. */
bool kp_make_executable(const char *path, kp_diag *diag)
{
    (void)path, (void)diag;
    return true;
}

void kp_fix_file_time(const char *path)
{
    FILETIME time;
    if (SystemTimeToFileTime(&(SYSTEMTIME){.wYear = 2000, .wMonth = 1, .wDay = 1}, &time))
        set_time(path, time);
}

bool kp_make_folder(const char *path)
{
    kp_wide wide;
    return kp_checked(kp_widen_path(&wide, path) && CreateDirectoryW(wide.text, NULL));
}

/* RemoveDirectoryW would also take a link to a folder that is not empty. */
bool kp_remove_folder(const char *path)
{
    kp_wide wide;
    if (kp_is_link(path)) {
        errno = ENOTDIR;
        return false;
    }
    if (!kp_checked(kp_widen_path(&wide, path)))
        return false;
    for (unsigned tries = 0; !RemoveDirectoryW(wide.text);)
        if (!kp_should_retry(&tries))
            return kp_checked(false);
    return true;
}

static void unprotect(const kp_wide *path)
{
    DWORD attributes = GetFileAttributesW(path->text);
    if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_READONLY)
        SetFileAttributesW(path->text, attributes & ~(DWORD)FILE_ATTRIBUTE_READONLY);
}

void kp_unprotect_folder(const char *path)
{
    kp_wide wide;
    if (kp_widen_path(&wide, path))
        unprotect(&wide);
}

static bool move_aside(const kp_wide *path, kp_wide *aside)
{
    static atomic_uint count;
    char leaf[64];
    uint32_t serial = (uint32_t)GetTickCount() * 4096 + count++;
    int length = snprintf(leaf, sizeof leaf, KP_TEMPORARY_START "%0*" PRIx64 KP_TEMPORARY_END,
                          KP_TEMPORARY_DIGITS, (uint64_t)GetCurrentProcessId() << 32 | serial);
    size_t start = (size_t)(wcsrchr(path->text, L'\\') + 1 - path->text);
    if (start + sizeof leaf > KP_LONGEST_WIDE)
        return false;
    wmemcpy(aside->text, path->text, start);
    for (int i = 0; i <= length; i++)
        aside->text[start + (size_t)i] = (WCHAR)leaf[i];
    return MoveFileExW(path->text, aside->text, 0);
}

static HANDLE open_to_remove(const kp_wide *path, DWORD sharing)
{
    return CreateFileW(path->text, DELETE, sharing, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT, NULL);
}

/* Closes the file, and keeps GetLastError. */
static bool set_and_close(HANDLE file, int kind, void *info, size_t size)
{
    if (file == INVALID_HANDLE_VALUE)
        return false;
    BOOL ok = SetFileInformationByHandle(file, (FILE_INFO_BY_HANDLE_CLASS)kind, info, (DWORD)size);
    DWORD code = GetLastError();
    CloseHandle(file);
    SetLastError(code);
    return ok;
}

/* The name goes when the last handle is closed. */
static bool remove_on_close(const kp_wide *path, DWORD sharing)
{
    FILE_DISPOSITION_INFO info = {TRUE};
    unprotect(path);
    return set_and_close(open_to_remove(path, sharing), FileDispositionInfo, &info, sizeof info);
}

static bool remove_now(const kp_wide *path)
{
    DWORD flags = REMOVES | AS_POSIX_DOES | REMOVES_READ_ONLY;
    kp_wide aside;
    if (set_and_close(open_to_remove(path, KP_SHARE_ALL), DISPOSITION_EX, &flags, sizeof flags) ||
        remove_on_close(path, 0))
        return true;
    if (!move_aside(path, &aside))
        return false;
    remove_on_close(&aside, KP_SHARE_ALL);
    return true;
}

bool kp_remove_name(const char *path)
{
    kp_wide wide;
    kp_file_facts facts;
    if (!kp_facts_at(path, false, &facts) || !kp_checked(kp_widen_path(&wide, path)))
        return false;
    if (facts.kind == KP_FOLDER) {
        errno = EISDIR;
        return false;
    }
    for (unsigned tries = 0; !remove_now(&wide);)
        if (!kp_should_retry(&tries))
            return kp_checked(false);
    return true;
}

static bool move(const kp_wide *from, const kp_wide *to, DWORD flags)
{
    for (unsigned tries = 0; !MoveFileExW(from->text, to->text, flags);)
        if (!kp_should_retry(&tries))
            return false;
    return true;
}

static bool rename_once(const char *from, const char *to, bool replaces)
{
    kp_wide source, target;
    return kp_checked(kp_widen_path(&source, from) && kp_widen_path(&target, to) &&
                      move(&source, &target, replaces ? MOVEFILE_REPLACE_EXISTING : 0));
}

/* Some disks do nothing for a name that differs only in case, so that takes two more steps. */
bool kp_rename(const char *from, const char *to, bool replaces)
{
    kp_arena arena = {0};
    bool ok = rename_once(from, to, replaces);
    if (ok && !kp_equal(kp_path_as_listed(&arena, to), to)) {
        const char *between = kp_arena_format(&arena, "%s.moving", to);
        ok = rename_once(to, between, false) && rename_once(between, to, false);
    }
    kp_arena_free(&arena);
    return ok;
}

static bool rename_as_posix_does(const kp_wide *from, const kp_wide *to)
{
    struct {
        DWORD flags;
        HANDLE folder;
        DWORD size;
        kp_wide path;
    } info = {REPLACES | AS_POSIX_DOES, NULL, (DWORD)(wcslen(to->text) * sizeof(WCHAR)), *to};
    return set_and_close(open_to_remove(from, KP_SHARE_ALL), RENAME_EX, &info, sizeof info);
}

/* The last way leaves the name free for a moment, and puts the old file back if it fails. */
static bool replace_now(const kp_wide *from, const kp_wide *to)
{
    if (rename_as_posix_does(from, to) ||
        MoveFileExW(from->text, to->text, MOVEFILE_REPLACE_EXISTING))
        return true;
    DWORD code = GetLastError();
    kp_wide aside;
    if (code != ERROR_ACCESS_DENIED && code != ERROR_SHARING_VIOLATION)
        return false;
    if (!move_aside(to, &aside)) {
        if (GetLastError() == ERROR_FILE_NOT_FOUND)
            SetLastError(code);
        return false;
    }
    if (MoveFileExW(from->text, to->text, 0)) {
        remove_on_close(&aside, KP_SHARE_ALL);
        return true;
    }
    code = GetLastError();
    move(&aside, to, 0);
    SetLastError(code);
    return false;
}

/* Windows may set a written file's times once more on closing it, unless they were set by hand. */
static void keep_times(HANDLE file)
{
    FILE_BASIC_INFO now;
    if (!GetFileInformationByHandleEx(file, FileBasicInfo, &now, sizeof now))
        return;
    FILE_BASIC_INFO kept = {.LastWriteTime = now.LastWriteTime, .ChangeTime = now.ChangeTime};
    SetFileInformationByHandle(file, FileBasicInfo, &kept, sizeof kept);
}

bool kp_replace_file(int descriptor, const char *from, const char *to)
{
    kp_wide source, target;
    if (!kp_checked(kp_widen_path(&source, from) && kp_widen_path(&target, to)))
        return false;
    for (unsigned tries = 0; !replace_now(&source, &target);)
        if (!kp_should_retry(&tries))
            return kp_checked(false);
    keep_times(kp_handle(descriptor));
    return true;
}
