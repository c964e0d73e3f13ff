/* A Tiled map followed by its other files, or else a built map. What is built reads back whole. */
#include "packager/formats/world/world.h"
#include "tests/fuzz/fuzz.h"

static const char *path_of(const void *files, const char *name)
{
    const fuzz_file *file = fuzz_find(files, name);
    return file ? file->name : NULL;
}

static bool read_file(const void *files, const char *name, kp_buffer *out, kp_diag *diag)
{
    (void)diag;
    const fuzz_file *file = fuzz_find(files, name);
    kp_append(out, file->bytes, file->size);
    return true;
}

static bool build(const fuzz_files *files, bool only_cuts)
{
    kp_world_files source = {files, path_of, read_file};
    kp_world world = {0};
    kp_diag diag = {0};
    bool ok = fuzz_verdict(kp_build_world(&source, files->items[0].name, only_cuts, &world, &diag),
                           &diag);
    if (ok && !only_cuts)
        REQUIRE(fuzz_read_world(world.bytes.data, world.bytes.size));
    kp_free_world(&world);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kp_arena arena = {0};
    fuzz_files files = fuzz_split(data, size, &arena);
    if (files.count == 0)
        fuzz_read_world(data, size);
    else if (build(&files, false))
        REQUIRE(build(&files, true));
    kp_arena_free(&arena);
    return 0;
}
