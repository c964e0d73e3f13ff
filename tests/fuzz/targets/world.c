/* A Tiled map followed by its other files, or else a built map. What is built reads back whole. */
#include "packager/formats/world/world.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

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

static void require_round_trip(const kp_import *world)
{
    kp_buffer first = {0}, second = {0};
    kp_import copy = {0};
    kp_write_import(&first, world);
    REQUIRE(kp_read_import(first.data, first.size, &copy));
    kp_write_import(&second, &copy);
    REQUIRE(first.size == second.size && memcmp(first.data, second.data, first.size) == 0);
    kp_free_import(&copy);
    kp_buffer_free(&first);
    kp_buffer_free(&second);
}

static void build(const fuzz_files *files)
{
    kp_import_files source = {files, path_of, read_file};
    kp_import world = {0};
    kp_diag diag = {0};
    if (fuzz_verdict(kp_import_world(&source, NULL, files->items[0].name, &world, &diag), &diag))
        REQUIRE(world.has_all_cuts && fuzz_read_world(world.bytes.data, world.bytes.size));
    require_round_trip(&world);
    kp_free_import(&world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kp_arena arena = {0};
    fuzz_files files = fuzz_split(data, size, &arena);
    if (files.count == 0)
        fuzz_read_world(data, size);
    else
        build(&files);
    kp_arena_free(&arena);
    return 0;
}
