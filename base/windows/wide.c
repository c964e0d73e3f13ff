/* Between keapack's UTF-8 and the UTF-16 of Windows. */
#include "base/windows/win32.h"

#include "base/path.h"
#include "base/text.h"

/* Each unit of UTF-16 takes up to three bytes. */
enum { LONGEST_NARROW = 3 * KP_LONGEST_WIDE };

static bool fail_with(DWORD code)
{
    SetLastError(code);
    return false;
}

static bool widen_at(kp_wide *out, size_t at, const char *text)
{
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, out->text + at,
                            KP_LONGEST_WIDE - (int)at))
        return true;
    return GetLastError() == ERROR_INSUFFICIENT_BUFFER && fail_with(ERROR_FILENAME_EXCED_RANGE);
}

bool kp_widen(kp_wide *out, const char *text)
{
    return widen_at(out, 0, text);
}

static void with_slashes(char *path)
{
    for (char *c = path; (c = strchr(c, '\\'));)
        *c = '/';
}

/* Windows completes only the start, since it would drop a name's final dots and spaces. */
static bool make_full(char *full, const char *path, kp_wide *scratch)
{
    size_t root = kp_path_root_length(path), length = 0;
    if (root <= 2) {
        WCHAR start[] = {root ? (WCHAR)path[0] : L'.', root == 2 ? L':' : 0, 0};
        DWORD size = GetFullPathNameW(start, KP_LONGEST_WIDE, scratch->text, NULL);
        if (!size || size >= KP_LONGEST_WIDE)
            return fail_with(ERROR_PATH_NOT_FOUND);
        const WCHAR *folder = scratch->text;
        if (wcsncmp(folder, L"\\\\?\\UNC\\", 8) == 0) {
            scratch->text[6] = L'\\';
            folder += 6;
        } else if (wcsncmp(folder, L"\\\\?\\", 4) == 0 && folder[5] == L':') {
            folder += 4;
        }
        length = (size_t)WideCharToMultiByte(CP_UTF8, 0, folder, -1, full, LONGEST_NARROW, 0, 0);
        if (!length)
            return false;
        full[length - 1] = '/';
        path += root;
    }
    if (length + strlen(path) >= LONGEST_NARROW)
        return fail_with(ERROR_FILENAME_EXCED_RANGE);
    memcpy(full + length, path, strlen(path) + 1);
    with_slashes(full);
    kp_tidy_file_path(full);
    return true;
}

static bool widen_path(kp_wide *out, const char *path, bool prefers_plain)
{
    enum { LONGEST_PLAIN = MAX_PATH - 2 };
    char full[LONGEST_NARROW];
    if (!path[0])
        return fail_with(ERROR_PATH_NOT_FOUND);
    if (!make_full(full, path, out) || !kp_widen(out, full))
        return false;
    bool is_device = kp_starts_with(full, "//./") || kp_starts_with(full, "//?/");
    if (!is_device && !(prefers_plain && wcslen(out->text) <= LONGEST_PLAIN)) {
        bool is_share = full[0] == '/';
        wcscpy(out->text, is_share ? L"\\\\?\\UNC" : L"\\\\?\\");
        if (!widen_at(out, wcslen(out->text), full + is_share))
            return false;
    }
    for (WCHAR *c = out->text; (c = wcschr(c, L'/'));)
        *c = L'\\';
    return true;
}

bool kp_widen_path(kp_wide *out, const char *path)
{
    return widen_path(out, path, false);
}

bool kp_widen_plain_path(kp_wide *out, const char *path)
{
    return widen_path(out, path, true);
}

/* WideCharToMultiByte would turn a lone surrogate into U+FFFD, which names another file. */
void kp_append_narrow(kp_buffer *out, const WCHAR *text, int length)
{
    static const unsigned leads[] = {0, 0xc0, 0xe0, 0xf0};
    for (const WCHAR *end = text + (length < 0 ? wcslen(text) : (size_t)length); text < end;) {
        uint32_t point = *text++;
        if (IS_HIGH_SURROGATE(point) && text < end && IS_LOW_SURROGATE(*text))
            point = 0x10000 + ((point & 0x3ff) << 10 | (*text++ & 0x3ffu));
        int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
        kp_append_char(out, (char)(leads[more] | point >> 6 * more));
        while (more--)
            kp_append_char(out, (char)(0x80 | (point >> 6 * more & 0x3f)));
    }
}

const char *kp_path_from_system(kp_arena *arena, const char *path)
{
    char *own = kp_arena_string(arena, path);
    with_slashes(own);
    if (kp_starts_with(own, "//?/UNC/")) {
        own += strlen("//?/UN");
        own[0] = '/';
    } else if (kp_starts_with(own, "//?/") && own[4] && own[5] == ':') {
        own += strlen("//?/");
    }
    /* "C:name" starts at the current folder of that drive. */
    kp_wide scratch;
    char full[LONGEST_NARROW];
    if (kp_path_root_length(own) == 2 && own[2] && make_full(full, own, &scratch))
        return kp_arena_string(arena, full);
    return own;
}

const char *kp_narrow_path(kp_arena *arena, const WCHAR *path)
{
    kp_buffer text = {0};
    kp_append_narrow(&text, path, -1);
    const char *own = kp_path_from_system(arena, kp_buffer_text(&text));
    kp_buffer_free(&text);
    return own;
}
