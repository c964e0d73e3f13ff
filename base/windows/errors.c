#include "base/windows/win32.h"

#include <string.h>

/* Added to a code of Windows for which errno has no value. */
enum { UNMAPPED = 1 << 20 };

static const struct {
    DWORD code;
    int number;
} numbers[] = {
    {ERROR_FILE_NOT_FOUND, ENOENT},
    {ERROR_PATH_NOT_FOUND, ENOENT},
    {ERROR_INVALID_NAME, ENOENT},
    {ERROR_INVALID_DRIVE, ENOENT},
    {ERROR_BAD_PATHNAME, ENOENT},
    {ERROR_DIRECTORY, ENOTDIR},
    {ERROR_ACCESS_DENIED, EACCES},
    {ERROR_WRITE_PROTECT, EROFS},
    {ERROR_FILE_EXISTS, EEXIST},
    {ERROR_ALREADY_EXISTS, EEXIST},
    {ERROR_DISK_FULL, ENOSPC},
    {ERROR_HANDLE_DISK_FULL, ENOSPC},
    {ERROR_DIR_NOT_EMPTY, ENOTEMPTY},
    {ERROR_SHARING_VIOLATION, EBUSY},
    {ERROR_USER_MAPPED_FILE, EBUSY},
    {ERROR_LOCK_VIOLATION, EAGAIN},
    {ERROR_CANT_RESOLVE_FILENAME, ELOOP},
    {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
    {ERROR_NO_UNICODE_TRANSLATION, EILSEQ},
    {ERROR_BAD_EXE_FORMAT, ENOEXEC},
};

bool kp_checked(BOOL succeeded)
{
    if (succeeded)
        return true;
    DWORD code = GetLastError();
    errno = UNMAPPED + (int)(code % UNMAPPED);
    for (size_t i = 0; i < KP_COUNT(numbers); i++)
        if (numbers[i].code == code)
            errno = numbers[i].number;
    return false;
}

const char *kp_error_text(kp_arena *arena, int code)
{
    if (code == EBUSY)
        return "Another program has it open";
    if (code == ELOOP)
        return "Too many levels of symbolic links";
    if (code < UNMAPPED)
        return kp_arena_string(arena, strerror(code));
    WCHAR wide[512];
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                  (DWORD)(code - UNMAPPED), 0, wide, KP_COUNT(wide), NULL);
    while (length && wcschr(L". \r\n", wide[length - 1]))
        length--;
    kp_buffer text = {0};
    kp_append_narrow(&text, wide, (int)length);
    const char *kept = kp_arena_format(arena, "%s%s(Windows error %d)", kp_buffer_text(&text),
                                       length ? " " : "", code - UNMAPPED);
    kp_buffer_free(&text);
    return kept;
}

/* The pauses add up to a second. */
bool kp_should_retry(unsigned *tries)
{
    enum { MOST_TRIES = 10 };
    DWORD code = GetLastError();
    if (*tries == MOST_TRIES || (code != ERROR_SHARING_VIOLATION && code != ERROR_ACCESS_DENIED &&
                                 code != ERROR_DELETE_PENDING))
        return false;
    Sleep(1u << (*tries)++);
    SetLastError(code);
    return true;
}
