#include "base/path.h"

#include <unistd.h>

size_t kp_path_root_length(const char *path)
{
    return path[0] == '/';
}

const char *kp_path_from_system(kp_arena *arena, const char *path)
{
    (void)arena;
    return path;
}

const char *kp_file_name_fault(const char *leaf)
{
    (void)leaf;
    return NULL;
}

const char *kp_path_as_listed(kp_arena *arena, const char *path)
{
    (void)arena;
    return path;
}

const char *kp_absolute_path(kp_arena *arena, const char *path)
{
    char *current = path[0] == '/' ? NULL : getcwd(NULL, 0);
    char *joined = kp_arena_string(arena, kp_path_join(arena, current ? current : "", path));
    free(current);
    kp_path_tidy(joined);
    return joined;
}
