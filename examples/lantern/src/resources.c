#include "resources.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static kea_pack *pack;
static bool tracing;

_Noreturn void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("lantern: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory)
        fail("out of memory");
    return memory;
}

void open_resources(const char *path, bool trace)
{
    kea_status status = kea_open(path, NULL, &pack);
    if (status != KEA_OK)
        fail("cannot open %s: %s", path, kea_status_text(status));
    tracing = trace;
}

void close_resources(void)
{
    kea_close(pack);
}

static void check(kea_status status, uint64_t guid)
{
    if (status != KEA_OK)
        fail("cannot load the asset with GUID %016" PRIx64 ": %s", guid, kea_status_text(status));
}

static Resource read_whole(const kea_asset *asset)
{
    size_t size = (size_t)asset->size;
    Resource resource = {*asset, allocate(size + 1, 1)};
    check(kea_read(pack, asset, 0, resource.bytes, size), asset->guid);
    if (tracing && asset->name)
        printf("loaded %s\n", asset->name);
    return resource;
}

Resource load(const AssetID *id)
{
    kea_asset asset;
    check(kea_get(pack, id, &asset), kea_guid(id));
    return read_whole(&asset);
}

Resource load_if_shipped(const WeakAssetID *id)
{
    kea_asset asset;
    kea_status status = kea_probe(pack, id, &asset);
    if (status == KEA_NOT_FOUND)
        return (Resource){.bytes = NULL};
    check(status, kea_weak_guid(id));
    return read_whole(&asset);
}

Resource load_named(const char *name)
{
    kea_asset asset;
    kea_status status = kea_find_name(pack, name, &asset);
    if (status != KEA_OK)
        fail("cannot load %s: %s", name, kea_status_text(status));
    return read_whole(&asset);
}

bool is_omitted(const char *name)
{
    uint64_t guid = kea_name_guid(name);
    size_t count;
    check(kea_holes(pack, NULL, 0, &count), guid);
    if (count == 0)
        return false;

    uint64_t *holes = allocate(count, sizeof *holes);
    check(kea_holes(pack, holes, count, &count), guid);
    bool found = false;
    for (size_t i = 0; i < count && !found; i++)
        found = holes[i] == guid;
    free(holes);
    return found;
}

void unload(Resource *resource)
{
    free(resource->bytes);
    resource->bytes = NULL;
}
