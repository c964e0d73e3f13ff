#include "resources.h"

#include "assets.h"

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

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory)
        fail("out of memory");
    return memory;
}

static kea_options options = {.size = sizeof options};

#ifdef CHEATS
static void log_lookup(void *file, const kea_lookup *lookup)
{
    static const char *const kinds[] = {"", "get", "probe", "name", "guid", "tags", "type"};
    fprintf(file, "%s %s %016" PRIx64 " %s\n", kinds[lookup->kind],
            lookup->status == KEA_OK ? "hit" : "miss", lookup->guid,
            lookup->name ? lookup->name : "");
    fflush(file); /* a crash must not lose the look-up that caused it */
}

void log_lookups(const char *path)
{
    options.context = fopen(path, "w");
    if (!options.context)
        fail("cannot write %s", path);
    fputs("sku qa\n", options.context);
    options.on_lookup = log_lookup;
}
#endif

void open_resources(const char *path, bool trace)
{
    kea_status status = kea_open(path, &options, &pack);
    if (status != KEA_OK)
        fail("cannot open %s: %s", path, kea_status_text(status));
    tracing = trace;
}

void mount_patch(const char *path)
{
    kea_status status = kea_mount(pack, path);
    if (status != KEA_OK)
        fail("cannot mount %s: %s", path, kea_status_text(status));
}

void close_resources(void)
{
    kea_close(pack);
    if (options.context)
        fclose(options.context);
}

void check(kea_status status, uint64_t guid)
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

Resource load_guid(uint64_t guid)
{
    kea_asset asset;
    check(kea_find_guid(pack, guid, &asset), guid);
    return read_whole(&asset);
}

Resource load_card(const char *monster, const TagID *side)
{
    kea_tags tags = {0};
    kea_tags_add_value(&tags, &TAGKEY_MONSTER, monster);
    kea_tags_add(&tags, side);

    kea_asset card;
    size_t winners;
    if (kea_best_match(pack, &tags, &card, 1, &winners) != KEA_OK || winners != 1)
        fail("cannot find the card of the %s", monster);
    return read_whole(&card);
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

kea_image_info image_info(const Resource *image)
{
    kea_image_info info;
    check(kea_get_image_info(pack, &image->asset, &info), image->asset.guid);
    return info;
}

void play_sound(const Resource *sound)
{
    kea_sound_info info;
    check(kea_get_sound_info(pack, &sound->asset, &info), sound->asset.guid);
    if (tracing && sound->asset.name)
        printf("playing %s: %" PRIu64 " ms%s\n", sound->asset.name,
               info.frame_count * 1000 / info.rate, info.end == KEA_SOUND_LOOPS ? ", looped" : "");
}
