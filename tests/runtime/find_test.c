/* Look-ups and the lists that belong to an asset. */
#include "tests/support/test_pack.h"

#include <stdio.h>
#include <string.h>

#define HERO "Sprites/Hero.png"

static kea_pack *open_small(test_pack *made, bool names, const kea_options *options)
{
    test_pack_add(made, HERO, "\0\1\2", 3);
    kp_pack_entry *level = test_pack_add_text(made, "level.txt", "a level");
    test_pack_need(level, kea_name_guid(HERO));
    test_pack_need(level, 7);
    test_pack_weak(level, kea_name_guid("video.ogv"));
    test_pack_tag(made, level, "lang", "de");
    test_pack_tag(made, level, "lang", "en");
    test_pack_tag(made, level, "world", "cave");
    KP_PUSH(&made->contents.holes, 7);
    KP_PUSH(&made->contents.holes, UINT64_MAX);
    test_pack_write(made, KP_ZLIB, names);
    return test_pack_open(made, FROM_FILE, options);
}

static void guids_are_fnv1a_of_the_folded_text(void **unused)
{
    assert_int_equal(kea_name_guid("FooBar"), 0x85944171f73967e8); /* FNV's vector for "foobar" */
    assert_int_equal(kea_name_guid("a\\b"), kea_name_guid("a/b"));
    assert_int_not_equal(kea_key_guid("a\\b"), kea_key_guid("a/b"));
    assert_int_not_equal(kea_pair_guid("ab", "c"), kea_pair_guid("a", "bc"));
}

static void every_look_up_finds_the_same_asset(void **unused)
{
    test_pack made = {0};
    kea_pack *pack = open_small(&made, true, NULL);
    const uint64_t id[2] = {0, kea_name_guid(HERO)};
    kea_asset found[4];
    assert_int_equal(kea_get(pack, (const AssetID *)id, &found[0]), KEA_OK);
    assert_int_equal(kea_probe(pack, (const WeakAssetID *)id, &found[1]), KEA_OK);
    assert_int_equal(kea_find_guid(pack, id[1], &found[2]), KEA_OK);
    assert_int_equal(kea_find_name(pack, "SPRITES\\hero.PNG", &found[3]), KEA_OK);
    for (size_t i = 0; i < 4; i++) {
        assert_string_equal(found[i].name, HERO);
        assert_int_equal(found[i].guid, id[1]);
        assert_int_equal(found[i].size, 3);
        assert_int_equal(found[i].type, KEA_TYPE_BINARY);
    }
    assert_string_equal(kea_type_name(must_find(pack, "level.txt").type), "text");
    assert_int_equal(kea_find_name(pack, "hero.png", &found[0]), KEA_NOT_FOUND);
    assert_memory_equal(&found[0], &(kea_asset){0}, sizeof(kea_asset));
    kea_close(pack);
    test_pack_free(&made);
}

/* Half of the GUIDs share the first bucket, and one is the largest there is. */
static void a_crowded_pack_finds_each_guid_and_no_other(void **unused)
{
    enum { COUNT = 100 };
    test_pack made = {0};
    uint64_t seed = 1, previous = 0;
    kea_asset asset;
    for (size_t i = 0; i < COUNT; i++) {
        const char *name = kp_arena_format(&made.arena, "asset%03zu", i);
        test_pack_add_text(&made, name, name)->guid = i % 2 ? 2 * i + 1 : next_random(&seed) | 1;
    }
    made.contents.entries.items[0].guid = UINT64_MAX;
    test_pack_write(&made, KP_UNCOMPRESSED, true);
    kea_pack *pack = test_pack_open(&made, FROM_MEMORY, NULL);
    assert_int_equal(kea_asset_count(pack), COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        const kp_pack_entry *entry = &made.contents.entries.items[i];
        assert_int_equal(kea_find_guid(pack, entry->guid, &asset), KEA_OK);
        assert_string_equal(asset.name, entry->name);
        assert_int_equal(kea_find_guid(pack, entry->guid - 1, &asset), KEA_NOT_FOUND);
        assert_int_equal(kea_asset_at(pack, i, &asset), KEA_OK);
        assert_true(asset.guid > previous && asset.index == i);
        previous = asset.guid;
    }
    assert_int_equal(kea_asset_at(pack, COUNT, &asset), KEA_NOT_FOUND);
    kea_close(pack);
    test_pack_free(&made);
}

static void footers_and_holes_fill_only_the_room_given(void **unused)
{
    test_pack made = {0};
    kea_pack *pack = open_small(&made, true, NULL);
    kea_asset level = must_find(pack, "level.txt"), hero = must_find(pack, HERO);
    uint64_t guids[3] = {0};
    size_t count;
    assert_int_equal(kea_asset_needs(pack, &level, guids, 1, &count), KEA_OK);
    assert_true(count == 2 && guids[0] == 7 && guids[1] == 0);
    assert_int_equal(kea_asset_needs(pack, &level, guids, 3, &count), KEA_OK);
    assert_true(count == 2 && guids[1] == hero.guid && guids[2] == 0);
    assert_int_equal(kea_asset_weak(pack, &level, guids, 3, &count), KEA_OK);
    assert_true(count == 1 && guids[0] == kea_name_guid("video.ogv"));
    assert_int_equal(kea_asset_needs(pack, &hero, NULL, 0, &count), KEA_OK);
    assert_int_equal(count, 0);
    assert_int_equal(kea_holes(pack, guids, 3, &count), KEA_OK);
    assert_true(count == 2 && guids[0] == 7 && guids[1] == UINT64_MAX);
    level.guid++; /* as if from another pack */
    assert_int_equal(kea_asset_needs(pack, &level, guids, 3, &count), KEA_BAD_ARGUMENT);
    assert_int_equal(count, 0);
    kea_close(pack);
    test_pack_free(&made);
}

static void assert_level_tags(const kea_pack *pack)
{
    kea_asset level = must_find(pack, "level.txt"), hero = must_find(pack, HERO);
    kea_tag tags[4];
    size_t count;
    assert_int_equal(kea_asset_tags(pack, &hero, NULL, 0, &count), KEA_OK);
    assert_int_equal(count, 0);
    assert_int_equal(kea_asset_tags(pack, &level, tags, 4, &count), KEA_OK);
    assert_int_equal(count, 3);
    for (size_t i = 0; i < 3; i++) {
        char pair[32];
        snprintf(pair, sizeof pair, "<%s=%s>", tags[i].key, tags[i].value);
        assert_non_null(strstr("<lang=de><lang=en><world=cave>", pair));
        assert_int_equal(tags[i].key_guid, kea_key_guid(tags[i].key));
        assert_int_equal(tags[i].pair_guid, kea_pair_guid(tags[i].key, tags[i].value));
        if (i && tags[i - 1].key_guid == tags[i].key_guid)
            assert_true(tags[i - 1].pair_guid < tags[i].pair_guid);
        else if (i)
            assert_true(tags[i - 1].key_guid < tags[i].key_guid);
    }
}

static void leaving_out_names_keeps_tags_and_look_ups_by_name(void **unused)
{
    for (int names = 0; names < 2; names++) {
        test_pack made = {0};
        kea_pack *pack = open_small(&made, names, NULL);
        kea_pack_info info;
        kea_get_pack_info(pack, &info);
        assert_int_equal(info.has_names, names);
        assert_int_equal(must_find(pack, HERO).name != NULL, names);
        assert_int_equal(memmem(made.bytes, made.size, HERO, strlen(HERO)) != NULL, names);
        assert_asset_text(pack, "level.txt", "a level");
        assert_level_tags(pack);
        kea_close(pack);
        test_pack_free(&made);
    }
}

static void log_look_up(void *log, const kea_lookup *lookup)
{
    static const char *const kinds[] = {"", "get", "probe", "name", "guid"};
    assert_int_equal(lookup->guid, kea_name_guid(lookup->status ? "gone" : HERO));
    kp_append_format(log, "%s %s %s;", kinds[lookup->kind], lookup->name ? lookup->name : "-",
                     lookup->status == KEA_OK ? "hit" : "miss");
}

static void the_callback_sees_hits_and_misses(void **unused)
{
    test_pack made = {0};
    kp_buffer log = {0};
    kea_options options = {.size = sizeof options, .context = &log, .on_lookup = log_look_up};
    kea_pack *pack = open_small(&made, true, &options);
    const uint64_t hero[2] = {0, kea_name_guid(HERO)}, gone[2] = {0, kea_name_guid("gone")};
    kea_asset asset;
    kea_get(pack, (const AssetID *)hero, &asset);
    kea_probe(pack, (const WeakAssetID *)gone, &asset);
    kea_find_name(pack, "sprites/hero.png", &asset);
    kea_find_name(pack, "gone", &asset);
    kea_find_guid(pack, gone[1], &asset);
    kea_asset_at(pack, 0, &asset);
    assert_string_equal(kp_buffer_text(&log), "get " HERO " hit;probe - miss;name " HERO
                                              " hit;name gone miss;guid - miss;");
    kp_buffer_free(&log);
    kea_close(pack);
    test_pack_free(&made);
}

RUN_TESTS(TEST(guids_are_fnv1a_of_the_folded_text), TEST(every_look_up_finds_the_same_asset),
          TEST(a_crowded_pack_finds_each_guid_and_no_other),
          TEST(footers_and_holes_fill_only_the_room_given),
          TEST(leaving_out_names_keeps_tags_and_look_ups_by_name),
          TEST(the_callback_sees_hits_and_misses))
