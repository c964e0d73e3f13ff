#include "packager/formats/world/world.h"

bool kp_build_world(const kp_world_files *files, const char *name, bool only_cuts, kp_world *out,
                    kp_diag *diag)
{
    (void)only_cuts;
    (void)out;
    return kp_fail(diag, KP_IN(files->path_of(files->context, name)), "maps cannot be built yet");
}

void kp_free_world(kp_world *world)
{
    free(world->cuts.items);
    free(world->needs.items);
    kp_buffer_free(&world->bytes);
    kp_arena_free(&world->arena);
    *world = (kp_world){0};
}
