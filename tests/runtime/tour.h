/* Asks a pack everything that kea.h can, always in the same order, and notes each answer. */
#pragma once

#include "tests/runtime/every_type.h"

#include <string.h>

enum { MOST_ANSWERS = 500, ROOM = 16, MOST_BYTES = 8192 };

/* FROM_INDEX marks an answer that only the checksum of the whole index guards. */
typedef enum guard { FROM_RECORD, FROM_INDEX } guard;

typedef struct answer {
    const char *function;
    kea_status status;
    guard guard;
    uint64_t hash;
} answer;

typedef struct tour {
    answer answers[MOST_ANSWERS];
    size_t count;
} tour;

static inline uint64_t hash_text(const char *text)
{
    return text ? kp_hash(text, strlen(text)) : 0;
}

static inline void note(tour *log, const char *function, kea_status status, guard guard,
                        const void *bytes, size_t size)
{
    if (log->count == MOST_ANSWERS)
        abort();
    log->answers[log->count++] =
        (answer){function, status, guard, status == KEA_OK ? kp_hash(bytes, size) : 0};
}

/* `size` is worked out after the call. */
#define ASK(guard, bytes, size, function, ...)                                                     \
    do {                                                                                           \
        kea_status status = function(__VA_ARGS__);                                                 \
        note(log, #function, status, guard, bytes, size);                                          \
    } while (0)

static inline size_t shown(size_t count)
{
    return count < ROOM ? count : ROOM;
}

/* All that decides what kea_read gives. */
static inline void note_found(tour *log, const char *function, kea_status status,
                              const kea_asset *asset)
{
    const uint64_t facts[] = {asset->guid, asset->size, asset->stored_size,
                              asset->type, asset->file, asset->record};
    note(log, function, status, FROM_RECORD, facts, sizeof facts);
}

static inline void note_list(tour *log, const char *function, kea_status status,
                             const kea_asset *assets, const size_t *count)
{
    uint64_t facts[ROOM + 1] = {*count};
    for (size_t i = 0; i < shown(*count); i++)
        facts[i + 1] = assets[i].guid ^ hash_text(assets[i].name);
    note(log, function, status, FROM_INDEX, facts, sizeof facts);
}

static inline void tour_bytes(tour *log, const kea_pack *pack, const kea_asset *asset)
{
    unsigned char bytes[MOST_BYTES];
    uint64_t guids[ROOM];
    size_t size = asset->size, count;
    const void *view;
    kea_footer footer = {0};
    assert_true(size <= sizeof bytes);
    ASK(FROM_RECORD, bytes, size / 2, kea_read, pack, asset, size / 3, bytes, size / 2);
    ASK(FROM_RECORD, bytes, size, kea_read, pack, asset, 0, bytes, size);
    if (log->answers[log->count - 1].status == KEA_OK)
        kea_read_footer(bytes, size, &footer);
    kea_status status = kea_footer_missing(pack, &footer, guids, ROOM, &count);
    note(log, "kea_footer_missing", status, FROM_INDEX, guids, shown(count) * sizeof *guids);
    status = kea_view(pack, asset, &view);
    note(log, "kea_view", status, FROM_RECORD, view, size);
}

static inline void tour_copies(tour *log, const kea_pack *pack, const kea_asset *asset)
{
    unsigned char bytes[MOST_BYTES];
    kea_stream *stream;
    void *whole;
    size_t done = 0;
    ASK(FROM_RECORD, whole, asset->size + 1, kea_load, pack, asset, &whole);
    kea_free(pack, whole);
    kea_status status = kea_stream_open(pack, asset, &stream);
    if (status == KEA_OK) {
        kea_stream_seek(stream, asset->size / 3);
        status = kea_stream_read(stream, bytes, sizeof bytes, &done);
    }
    note(log, "kea_stream_read", status, FROM_RECORD, bytes, done);
    kea_stream_close(stream);
}

static inline void tour_folders(tour *log, const kea_pack *pack)
{
    kea_list_entry entries[ROOM];
    uint64_t facts[ROOM];
    size_t count;
    kea_status status = kea_list(pack, "", entries, ROOM, &count);
    for (size_t i = 0; i < shown(count); i++)
        facts[i] = hash_text(entries[i].name) + entries[i].asset.guid;
    note(log, "kea_list", status, FROM_INDEX, facts, shown(count) * sizeof *facts);

    char long_path[2000] = "";
    kea_asset asset = {.name = "a/b"};
    strcpy((char *)memset(long_path + 2, '/', 1500) + 1500, "text");
    memset(long_path, '.', 2);
    note_found(log, "kea_find_relative", kea_find_relative(pack, &asset, long_path, &asset),
               &asset);
}

static inline void tour_facts(tour *log, const kea_pack *pack, const kea_asset *asset)
{
    kea_image_info image;
    kea_sheet_info sheet;
    kea_sound_info sound;
    kea_asset order[ROOM];
    kea_tag tags[ROOM];
    uint64_t guids[ROOM];
    size_t count;
    ASK(FROM_RECORD, &image, sizeof image, kea_get_image_info, pack, asset, &image);
    ASK(FROM_RECORD, &sheet, sizeof sheet, kea_get_sheet_info, pack, asset, &sheet);
    ASK(FROM_RECORD, &sound, sizeof sound, kea_get_sound_info, pack, asset, &sound);
    ASK(FROM_RECORD, guids, shown(count) * 8, kea_asset_pieces, pack, asset, guids, ROOM, &count);
    ASK(FROM_INDEX, guids, shown(count) * 8, kea_asset_needs, pack, asset, guids, ROOM, &count);
    ASK(FROM_INDEX, guids, shown(count) * 8, kea_asset_weak, pack, asset, guids, ROOM, &count);
    note_list(log, "kea_load_order", kea_load_order(pack, asset, order, ROOM, &count), order,
              &count);
    kea_status status = kea_asset_tags(pack, asset, tags, ROOM, &count);
    for (size_t i = 0; i < shown(count); i++)
        guids[i] = hash_text(tags[i].key) * 3 + hash_text(tags[i].value) + tags[i].key_guid +
                   tags[i].pair_guid;
    note(log, "kea_asset_tags", status, FROM_INDEX, guids, shown(count) * 8);
}

static inline void tour_asset(tour *log, const kea_pack *pack, const char *name)
{
    const uint64_t id[2] = {0, kea_name_guid(name)};
    kea_asset asset;
    note_found(log, "kea_get", kea_get(pack, (const AssetID *)id, &asset), &asset);
    note_found(log, "kea_probe", kea_probe(pack, (const WeakAssetID *)id, &asset), &asset);
    note_found(log, "kea_find_guid", kea_find_guid(pack, id[1], &asset), &asset);
    note_found(log, "kea_find_name", kea_find_name(pack, name, &asset), &asset);
    tour_bytes(log, pack, &asset);
    tour_copies(log, pack, &asset);
    tour_facts(log, pack, &asset);
}

static inline void tour_searches(tour *log, const kea_pack *pack)
{
    const uint64_t front[2] = {0, kea_pair_guid("side", "front")}, n[2] = {0, kea_key_guid("n")};
    kea_asset found[ROOM];
    kea_tags tags = {0};
    size_t count;
    for (uint64_t type = KEA_TYPE_BITMAP; type <= KEA_TYPE_SSWM; type++) {
        const uint64_t id[2] = {0, type};
        kea_status status = kea_assets_of_type(pack, (const AssetTypeID *)id, found, ROOM, &count);
        note_list(log, "kea_assets_of_type", status, found, &count);
        for (size_t i = 0; i < shown(count); i++)
            assert_int_equal(found[i].type, type);
    }
    kea_tags_add(&tags, (const TagID *)front);
    note_list(log, "kea_best_match", kea_best_match(pack, &tags, found, ROOM, &count), found,
              &count);
    kea_tags_add_value(&tags, (const TagKeyID *)n, "1");
    kea_tags_add_weak(&tags, "side", "back");
    for (tags.type = KEA_TYPE_NONE; tags.type <= KEA_TYPE_SOUND; tags.type++)
        note_list(log, "kea_best_match", kea_best_match(pack, &tags, found, ROOM, &count), found,
                  &count);
}

static inline void tour_pack(tour *log, const kea_pack *pack)
{
    kea_pack_info info;
    kea_asset asset;
    uint64_t holes[ROOM];
    size_t count;
    kea_get_pack_info(pack, &info);
    note(log, "kea_get_pack_info", KEA_OK, FROM_RECORD, &info, sizeof info);
    ASK(FROM_INDEX, holes, shown(count) * 8, kea_holes, pack, holes, ROOM, &count);
    for (size_t i = 0; i < ROOM; i++)
        note_found(log, "kea_asset_at", kea_asset_at(pack, i, &asset), &asset);
    for (size_t i = 0; i < KP_COUNT(every_name); i++)
        tour_asset(log, pack, every_name[i]);
    tour_searches(log, pack);
    tour_folders(log, pack);
}
