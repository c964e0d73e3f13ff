#include "packager/ninja/objects.h"

#include "base/path.h"
#include "base/text.h"

/* These stand for what would lead out of the folder. */
#define ROOT ".root/"
#define SHARE ".share/"
#define DRIVE ".drive/"
#define UP ".up/"

const char *kp_object_path(kp_arena *arena, const kp_sku_plan *owner, const char *source)
{
    const char *outside = "";
    if (kp_starts_with(source, "//")) {
        outside = SHARE;
        source += strlen("//");
    } else if (source[0] == '/') {
        outside = ROOT;
        source++;
    } else if (kp_starts_with(source + 1, ":/")) {
        outside = kp_arena_format(arena, DRIVE "%c", source[0]);
        source += strlen("C:");
    }
    for (; kp_starts_with(source, "../"); source += strlen("../"))
        outside = kp_arena_format(arena, "%s" UP, outside);
    return kp_arena_format(arena, "%s/" KP_OBJECTS_FOLDER "/%s/%s%s%s", owner->state,
                           owner->sku->name, outside, source,
                           owner->target.platform == KP_FOR_CL ? ".obj" : ".o");
}

const char *kp_source_of_object(kp_arena *arena, const char *objects, const char *object)
{
    const char *rest = kp_path_below(objects, object), *outside = "";
    rest = rest ? strchr(rest, '/') : NULL;
    if (!rest++)
        return NULL;
    if (kp_starts_with(rest, ROOT)) {
        outside = "/";
        rest += strlen(ROOT);
    } else if (kp_starts_with(rest, SHARE)) {
        outside = "//";
        rest += strlen(SHARE);
    } else if (kp_starts_with(rest, DRIVE) && rest[strlen(DRIVE)]) {
        outside = kp_arena_format(arena, "%c:", rest[strlen(DRIVE)]);
        rest += strlen(DRIVE) + 1;
    }
    for (; kp_starts_with(rest, UP); rest += strlen(UP))
        outside = kp_arena_format(arena, "%s../", outside);
    int length = (int)(strlen(rest) - strlen(kp_path_extension(rest)));
    return kp_arena_format(arena, "%s%.*s", outside, length, rest);
}
