#include "base/path.h"

#include "base/text.h"

const char *kp_path_join(kp_arena *arena, const char *folder, const char *path)
{
    if (kp_is_absolute(path) || !folder[0] || kp_equal(folder, "."))
        return kp_arena_string(arena, path);
    size_t length = strlen(folder) - (folder[strlen(folder) - 1] == '/');
    char *joined = kp_arena_join(arena, folder, length + 1, path);
    joined[length] = '/';
    return joined;
}

const char *kp_path_folder(kp_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    size_t root = kp_path_root_length(path), length = slash ? (size_t)(slash - path) : 0;
    return root || length ? kp_arena_slice(arena, path, length > root ? length : root) : ".";
}

const char *kp_path_leaf(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *kp_path_extension(const char *path)
{
    const char *dot = strrchr(kp_path_leaf(path), '.');
    return dot ? dot : path + strlen(path);
}

static size_t tidy_after(char *path, size_t root)
{
    size_t kept = root, removable = 0; /* parts that a ".." can take back */
    for (const char *part = path + root; *part;) {
        size_t length = strcspn(part, "/");
        const char *next = part + length + (part[length] == '/');
        bool climbs = length == 2 && part[0] == '.' && part[1] == '.';
        if (climbs && removable) {
            while (kept > root && path[--kept] != '/') {}
            removable--;
        } else if (length > 1 || (length == 1 && part[0] != '.')) {
            if (kept > root)
                path[kept++] = '/';
            memmove(path + kept, part, length);
            kept += length;
            removable += !climbs;
        }
        part = next;
    }
    path[kept] = '\0';
    return kept;
}

size_t kp_path_tidy(char *path)
{
    return tidy_after(path, path[0] == '/');
}

size_t kp_tidy_file_path(char *path)
{
    return tidy_after(path, kp_path_root_length(path));
}

const char *kp_path_below(const char *folder, const char *path)
{
    size_t length = strlen(folder);
    if (strncmp(path, folder, length) != 0 || (length == 0 && kp_is_absolute(path)))
        return NULL;
    const char *rest = path + length;
    if (length > 0 && folder[length - 1] != '/' && *rest && *rest++ != '/')
        return NULL;
    return kp_equal(rest, "..") || kp_starts_with(rest, "../") ? NULL : rest;
}
