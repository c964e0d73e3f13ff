#include "base/programs.h"

#include "base/files.h"
#include "base/path.h"

#include <string.h>
#include <unistd.h>

static bool can_run(const char *path)
{
    return kp_look(path, NULL) == KP_FILE && access(path, X_OK) == 0;
}

const char *kp_find_program(kp_arena *arena, const char *name)
{
    if (strchr(name, '/'))
        return can_run(name) ? name : NULL;
    const char *folders = getenv("PATH");
    if (!folders)
        folders = "/usr/bin:/bin";
    for (;;) {
        size_t length = strcspn(folders, ":");
        const char *path = kp_path_join(arena, kp_arena_slice(arena, folders, length), name);
        if (can_run(path))
            return path;
        if (!folders[length])
            return NULL;
        folders += length + 1;
    }
}
