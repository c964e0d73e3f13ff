#include "base/path.h"

#include <unistd.h>

const char *kp_absolute_path(kp_arena *arena, const char *path)
{
    char *current = path[0] == '/' ? NULL : getcwd(NULL, 0);
    char *joined = kp_arena_string(arena, kp_path_join(arena, current ? current : "", path));
    free(current);
    kp_path_tidy(joined);
    return joined;
}
