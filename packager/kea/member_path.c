#include "packager/kea/member_path.h"

#include "runtime/kea_private.h"

const char *kp_member_path(kp_arena *arena, const char *path, const char *member)
{
    size_t stem = kea_stem_length(path);
    return kp_arena_format(arena, "%.*s.%s%s", (int)stem, path, member, path + stem);
}
