/* A game that refreshes, and notes all that it can see. */
#pragma once

#include "packager/live/publisher.h"
#include "runtime/kea_private.h"
#include "tests/workspace/project.h"

enum { MOST_SEEN = 64, MOST_READ = 1 << 16 };

typedef struct seen_asset {
    uint64_t guid;
    kp_digest digest;
} seen_asset;

typedef struct sight {
    seen_asset assets[MOST_SEEN];
    size_t count;
    kp_digest holes, searches;
} sight;

static inline void add_assets(kp_digest *digest, const kea_asset *assets, size_t count)
{
    assert_true(count <= MOST_SEEN);
    for (size_t i = 0; i < count; i++) {
        KP_DIGEST_VALUE(digest, assets[i].guid);
        KP_DIGEST_VALUE(digest, assets[i].index);
    }
}

static inline void add_atlas_pixels(kp_digest *digest, const kea_pack *pack, kea_atlas_info place)
{
    kea_asset page;
    char *pixels;
    assert_int_equal(kea_find_guid(pack, place.page, &page), KEA_OK);
    assert_int_equal(kea_load(pack, &page, (void **)&pixels), KEA_OK);
    for (size_t y = place.y; y < place.y + place.height; y++)
        kp_digest_add(digest, pixels + 4 * (y * place.page_width + place.x),
                      (size_t)4 * place.width);
    KP_DIGEST_VALUE(digest, place);
    kea_free(pack, pixels);
}

/* `status` and `bytes` are what kea_read gave. */
static inline void assert_stream(const kea_pack *pack, const kea_asset *asset, uint64_t status,
                                 const char *bytes)
{
    static char streamed[MOST_READ];
    kea_stream *stream;
    size_t done = 0;
    assert_int_equal(kea_stream_open(pack, asset, &stream), status);
    if (stream)
        assert_int_equal(kea_stream_read(stream, streamed, sizeof streamed, &done), KEA_OK);
    assert_true(done == asset->size && memcmp(streamed, bytes, done) == 0);
    kea_stream_close(stream);
}

/* What kea_changes goes by. */
static inline kp_digest digest_asset(const kea_pack *pack, const kea_asset *asset)
{
    static char bytes[MOST_READ];
    kea_image_info image;
    kea_sheet_info sheet;
    kea_atlas_info place;
    uint64_t guids[MOST_SEEN];
    kea_tag tags[MOST_SEEN];
    size_t count;
    assert_true(asset->size <= sizeof bytes);
    kp_digest digest = {asset->type, kea_read(pack, asset, 0, bytes, asset->size)};
    assert_int_not_equal(digest.high, KEA_DAMAGED);
    assert_stream(pack, asset, digest.high, bytes);
    kp_digest_add(&digest, bytes, asset->size);
    kp_digest_add_string(&digest, asset->name);
    kea_get_image_info(pack, asset, &image);
    kea_get_sheet_info(pack, asset, &sheet);
    if (kea_get_atlas_info(pack, asset, &place) == KEA_OK)
        add_atlas_pixels(&digest, pack, place);
    KP_DIGEST_VALUE(&digest, image);
    KP_DIGEST_VALUE(&digest, sheet);
    assert_int_equal(kea_asset_needs(pack, asset, guids, MOST_SEEN, &count), KEA_OK);
    kp_digest_add(&digest, guids, count * sizeof *guids);
    assert_int_equal(kea_asset_weak(pack, asset, guids, MOST_SEEN, &count), KEA_OK);
    kp_digest_add(&digest, guids, count * sizeof *guids);
    assert_int_equal(kea_list_tags(pack, asset, true, tags, MOST_SEEN, &count), KEA_OK);
    for (size_t i = 0; i < count; i++) {
        kp_digest_add_string(&digest, tags[i].key);
        kp_digest_add_string(&digest, tags[i].value);
    }
    return digest;
}

/* Every search that could find the asset. */
static inline void search_for(const kea_pack *pack, const kea_asset *asset, kp_digest *digest)
{
    const uint64_t type[2] = {0, asset->type};
    kea_asset found[MOST_SEEN];
    kea_tag tags[MOST_SEEN];
    kea_tags query = {0};
    size_t count;
    assert_int_equal(kea_find_name(pack, asset->name, found), KEA_OK);
    assert_memory_equal(found, asset, sizeof *asset);
    assert_int_equal(kea_prefetch(pack, asset, 1), KEA_OK);
    assert_int_equal(kea_load_order(pack, asset, found, MOST_SEEN, &count), KEA_OK);
    add_assets(digest, found, count);
    assert_int_equal(kea_assets_of_type(pack, (const AssetTypeID *)type, found, 2, &count), KEA_OK);
    add_assets(digest, found, count < 2 ? count : 2);
    KP_DIGEST_VALUE(digest, count);
    kea_list_tags(pack, asset, true, tags, MOST_SEEN, &count);
    for (size_t i = 0; i < count; i++)
        kea_tags_add_weak(&query, tags[i].key, tags[i].value);
    assert_int_equal(kea_best_match(pack, &query, found, MOST_SEEN, &count), KEA_OK);
    add_assets(digest, found, count);
}

static inline void list_folder(const kea_pack *pack, const char *folder, kp_digest *digest)
{
    kea_list_entry entries[MOST_SEEN];
    size_t count;
    kea_list(pack, folder, entries, MOST_SEEN, &count);
    for (size_t i = 0; i < count; i++) {
        kp_digest_add_string(digest, entries[i].name);
        add_assets(digest, &entries[i].asset, 1);
    }
}

static inline sight look_at(const kea_pack *pack)
{
    sight seen = {.count = kea_asset_count(pack)};
    uint64_t holes[MOST_SEEN];
    size_t count;
    assert_true(seen.count <= MOST_SEEN);
    for (size_t i = 0; i < seen.count; i++) {
        kea_asset asset;
        assert_int_equal(kea_asset_at(pack, i, &asset), KEA_OK);
        seen.assets[i] = (seen_asset){asset.guid, digest_asset(pack, &asset)};
        search_for(pack, &asset, &seen.searches);
    }
    list_folder(pack, "", &seen.searches);
    list_folder(pack, "props", &seen.searches);
    assert_int_equal(kea_holes(pack, holes, MOST_SEEN, &count), KEA_OK);
    seen.holes = kp_digest_of(holes, count * sizeof *holes);
    return seen;
}

static inline sight look_at_file(const char *path)
{
    kea_pack *pack;
    assert_int_equal(kea_open(path, NULL, &pack), KEA_OK);
    sight seen = look_at(pack);
    kea_close(pack);
    return seen;
}

static inline kp_digest digest_in(const sight *seen, uint64_t guid)
{
    for (size_t i = 0; i < seen->count; i++)
        if (seen->assets[i].guid == guid)
            return seen->assets[i].digest;
    return (kp_digest){0};
}

/* Ascending. Free the items. */
static inline kp_guids differences(const sight *a, const sight *b)
{
    kp_guids guids = {0};
    for (size_t i = 0; i < a->count + b->count; i++) {
        uint64_t guid = i < a->count ? a->assets[i].guid : b->assets[i - a->count].guid;
        if (!kp_same_digest(digest_in(a, guid), digest_in(b, guid)))
            KP_PUSH(&guids, guid);
    }
    KP_SORT_UNIQUE(&guids, kp_compare_guids);
    return guids;
}

/* Refreshes, and checks that the game sees `expected` and is told exactly what has changed. */
static inline void refresh_to(kea_pack *pack, const sight *expected)
{
    sight before = look_at(pack);
    kea_asset held;
    uint64_t listed[2 * MOST_SEEN];
    size_t changed, count;
    kea_asset_at(pack, 0, &held);
    assert_int_equal(kea_refresh(pack, &changed), KEA_OK);
    assert_int_equal(kea_changes(pack, listed, KP_COUNT(listed), &count), KEA_OK);
    assert_int_equal(count, changed);
    sight after = look_at(pack);
    assert_memory_equal(&after, expected, sizeof after);
    kp_guids guids = differences(&before, &after);
    if (guids.count || kp_same_digest(before.holes, after.holes))
        assert_int_equal(count, guids.count);
    if (guids.count)
        assert_memory_equal(listed, guids.items, count * sizeof *listed);
    if (!changed && before.count)
        assert_true(kp_same_digest(digest_asset(pack, &held), before.assets[0].digest));
    free(guids.items);
}

/* What a new workspace packs. False if it cannot. */
static inline bool pack_afresh(const kp_pack_request *request, const char *state, kp_diag *diag)
{
    fixture cold = {0};
    open_at(&cold, state, 1);
    json_t *result = kp_pack_sku(&cold.workspace, request, diag);
    close_fixture(&cold);
    json_decref(result);
    return result != NULL;
}

static inline json_t *publish(fixture *f, kp_publisher *publisher, kp_diag *diag)
{
    tell(f);
    json_t *result = kp_publish(publisher, diag);
    kp_end_workspace_request(&f->workspace);
    assert_int_equal(result != NULL, diag->errors == 0);
    return result;
}
