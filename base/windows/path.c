#include "base/path.h"

#include "base/events.h"
#include "base/text.h"
#include "base/windows/win32.h"

static bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

static size_t past_part(const char *path, size_t at)
{
    at += strcspn(path + at, "/\\");
    return at + (path[at] != '\0');
}

size_t kp_path_root_length(const char *path)
{
    if (kp_lower(path[0]) >= 'a' && kp_lower(path[0]) <= 'z' && path[1] == ':')
        return is_slash(path[2]) ? 3 : 2;
    if (is_slash(path[0]) && is_slash(path[1]) && path[2] && !is_slash(path[2]))
        return past_part(path, past_part(path, 2));
    return is_slash(path[0]);
}

/* What follows the first dot does not matter, and neither do spaces before that. */
static bool is_device(const char *leaf)
{
    static const char *const plain[] = {"con", "prn", "aux", "nul", "conin$", "conout$"};
    static const char *const raised[] = {"\xc2\xb9", "\xc2\xb2", "\xc2\xb3"};
    size_t length = strcspn(leaf, ".");
    while (length && leaf[length - 1] == ' ')
        length--;
    for (size_t i = 0; i < KP_COUNT(plain); i++)
        if (length == strlen(plain[i]) && kp_compare_folded(leaf, plain[i], length) == 0)
            return true;
    if (kp_compare_folded(leaf, "com", 3) != 0 && kp_compare_folded(leaf, "lpt", 3) != 0)
        return false;
    for (size_t i = 0; i < KP_COUNT(raised); i++)
        if (length == 5 && kp_starts_with(leaf + 3, raised[i]))
            return true;
    return length == 4 && kp_is_digit(leaf[3]);
}

const char *kp_file_name_fault(const char *leaf)
{
    if (!leaf[0] || kp_equal(leaf, ".") || kp_equal(leaf, ".."))
        return NULL;
    for (const char *c = leaf; *c; c++)
        if ((unsigned char)*c < ' ' || strchr("<>:\"\\|?*", *c))
            return "Windows allows no control character in a name, and none of < > : \" \\ | ? *";
    if (strchr(". ", leaf[strlen(leaf) - 1]))
        return "Windows allows no name to end in a dot or a space";
    return is_device(leaf) ? "Windows keeps that name for a device" : NULL;
}

const char *kp_path_as_listed(kp_arena *arena, const char *path)
{
    const char *leaf = kp_path_leaf(path);
    kp_wide wide;
    WIN32_FIND_DATAW found;
    if (!leaf[0] || kp_is_root(path) || kp_equal(leaf, ".") || kp_equal(leaf, "..") ||
        kp_file_name_fault(leaf) || !kp_widen_path(&wide, path))
        return path;
    HANDLE search = FindFirstFileW(wide.text, &found);
    if (search == INVALID_HANDLE_VALUE)
        return path;
    FindClose(search);
    return kp_arena_join(arena, path, (size_t)(leaf - path),
                         kp_narrow_path(arena, found.cFileName));
}

/* Some drivers, such as those of RAM disks, cannot tell a file's final path. */
const char *kp_real_path(kp_arena *arena, const char *path)
{
    HANDLE file = kp_open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0);
    if (!kp_checked(file != INVALID_HANDLE_VALUE))
        return NULL;
    kp_wide wide;
    DWORD length = GetFinalPathNameByHandleW(file, wide.text, KP_LONGEST_WIDE, 0);
    CloseHandle(file);
    if ((!length || length >= KP_LONGEST_WIDE) && !kp_checked(kp_widen_path(&wide, path)))
        return NULL;
    char *real = kp_arena_string(arena, kp_narrow_path(arena, wide.text));
    real[0] = kp_upper(real[0]);
    kp_tidy_file_path(real);
    return real;
}

/* As on other systems, the current folder counts by its real path. */
const char *kp_absolute_path(kp_arena *arena, const char *path)
{
    kp_wide wide;
    const char *current = kp_is_absolute(path) ? NULL : kp_real_path(arena, ".");
    if (current)
        path = kp_path_join(arena, current, path);
    bool is_known = kp_is_absolute(path) && kp_widen_path(&wide, path);
    char *full = kp_arena_string(arena, is_known ? kp_narrow_path(arena, wide.text) : path);
    if (is_known)
        full[0] = kp_upper(full[0]);
    kp_tidy_file_path(full);
    return full;
}

/* Where it leads in the end. A link that leads nowhere gives NULL. */
const char *kp_link_target(kp_arena *arena, const char *path)
{
    return kp_is_link(path) ? kp_real_path(arena, path) : NULL;
}
