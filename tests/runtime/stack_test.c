/* Random stacks of volumes, parts, add-ons and patches answer as one fresh pack of the result. */
#include "packager/read/verify.h"
#include "tests/runtime/ledger.h"
#include "tests/support/test_pack.h"

#include <stdio.h>

enum { ROUNDS = 12, NAMES = 40, LAYERS = 4, FILES = 4 };
enum { MAIN, VOLUME, PART, PART_VOLUME };

/* An asset's version seeds all about it; 0 is no asset. */
typedef struct game {
    uint64_t versions[NAMES];
    bool holes[NAMES];
} game;

typedef struct name {
    char text[16];
} name;

static name name_of(size_t asset)
{
    name made;
    snprintf(made.text, sizeof made.text, "%zu.asset", asset);
    return made;
}

static uint64_t guid_of(size_t asset)
{
    return kea_name_guid(name_of(asset).text);
}

static bool needs(uint64_t version, size_t asset)
{
    return version && kea_mix(version, asset) % 24 == 0;
}

static const char *const keys[] = {"a", "b", "c", "d"}, *const values[] = {"0", "1", "2"};

static void add_asset(test_pack *made, size_t asset, uint64_t version)
{
    uint64_t seed = version;
    kp_pack_entry *entry = test_pack_add(made, name_of(asset).text, &version, version % 9);
    entry->type = next_random(&seed) % 2 ? KEA_TYPE_TEXT : KEA_TYPE_BINARY;
    for (size_t key = 0; key < KP_COUNT(keys); key++)
        if (next_random(&seed) % 3)
            test_pack_tag(made, entry, keys[key], values[next_random(&seed) % KP_COUNT(values)]);
    for (size_t other = 0; other < NAMES; other++) {
        if (needs(version, other))
            test_pack_need(entry, guid_of(other));
        else if (next_random(&seed) % 30 == 0)
            test_pack_weak(entry, guid_of(other));
    }
}

static game next_game(const game *last, kea_pack_kind kind, uint64_t *seed)
{
    game next = *last;
    for (size_t i = 0; i < NAMES; i++) {
        uint64_t roll = next_random(seed) % 6;
        if (roll == 0 && kind == KEA_PACK_PATCH)
            next.versions[i] = 0;
        else if (roll == 1 || (kind == KEA_PACK_WHOLE && roll > 2))
            next.versions[i] = next_random(seed) | 1 << 20;
    }
    for (size_t i = 0; i < NAMES; i++) {
        bool named = kind == KEA_PACK_ADDON && last->holes[i];
        for (size_t by = 0; by < NAMES; by++)
            named |= needs(next.versions[by], i);
        next.holes[i] = named && !next.versions[i];
    }
    return next;
}

/* Spreads what is new over a main file, a part and a volume of each. */
static void write_layer(test_pack *files, const game *last, const game *next, uint64_t *seed)
{
    kp_stacking *head = &files[MAIN].contents.stacking, *part = &files[PART].contents.stacking;
    for (size_t i = 0; i < NAMES; i++) {
        bool is_new = next->versions[i] && next->versions[i] != last->versions[i];
        /* An add-on cannot hide an old version from a player who lacks the part with the new. */
        bool may_be_in_part = head->kind != KEA_PACK_ADDON || !last->versions[i];
        size_t file = next_random(seed) % (may_be_in_part ? FILES : PART);
        if (is_new)
            add_asset(&files[file], i, next->versions[i]);
        /* A patch's holes replace those of its bases, whose parts may hold what it keeps. */
        bool is_kept = head->kind == KEA_PACK_PATCH && next->versions[i] && !is_new;
        if (next->holes[i] || is_kept || (is_new && file >= PART))
            KP_PUSH(&files[MAIN].contents.holes, guid_of(i));
        if (last->versions[i] && (!next->versions[i] || (is_new && file >= PART)))
            KP_PUSH(&head->removed, guid_of(i));
    }
    KP_SORT(&head->removed, kp_compare_guids);
    *part = (kp_stacking){KEA_PACK_PART, .part_name = "de"};
    for (size_t file = VOLUME; file < FILES; file += 2) {
        files[file].contents.stacking = (kp_stacking){KEA_PACK_VOLUME, .volume_number = 2};
        test_pack_write(&files[file], KP_ZLIB, true);
        KP_PUSH(&files[file - 1].contents.stacking.volumes, test_pack_fingerprint(&files[file]));
    }
    test_pack_write(&files[PART], KP_ZLIB, true);
    KP_PUSH(&head->parts, (kp_pack_part){"de", test_pack_fingerprint(&files[PART])});
    test_pack_write(&files[MAIN], KP_ZLIB, true);
}

static void assert_same_assets(const kea_asset *a, const kea_asset *b, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        assert_true(a[i].guid == b[i].guid && a[i].index == b[i].index);
        assert_true(a[i].size == b[i].size && a[i].type == b[i].type);
        assert_string_equal(a[i].name, b[i].name);
    }
}

static void describe(const kea_pack *pack, const kea_asset *asset, kp_buffer *text)
{
    uint64_t guids[NAMES], bytes = 0;
    kea_asset order[NAMES];
    kea_tag tags[KP_COUNT(keys)];
    size_t count;
    assert_int_equal(kea_read(pack, asset, 0, &bytes, asset->size), KEA_OK);
    kp_append(text, &bytes, sizeof bytes);
    assert_int_equal(kea_asset_needs(pack, asset, guids, NAMES, &count), KEA_OK);
    kp_append(text, guids, count * sizeof *guids);
    assert_int_equal(kea_asset_weak(pack, asset, guids, NAMES, &count), KEA_OK);
    kp_append(text, guids, count * sizeof *guids);
    assert_int_equal(kea_asset_tags(pack, asset, tags, KP_COUNT(tags), &count), KEA_OK);
    for (size_t i = 0; i < count; i++)
        kp_append_format(text, "%s=%s ", tags[i].key, tags[i].value);
    assert_int_equal(kea_load_order(pack, asset, order, NAMES, &count), KEA_OK);
    for (size_t i = 0; i < count; i++)
        kp_append_format(text, "%s@%u ", order[i].name, (unsigned)order[i].index);
    assert_int_equal(kea_holes(pack, guids, NAMES, &count), KEA_OK);
    kp_append(text, guids, count * sizeof *guids);
}

static void compare_assets(const kea_pack *stack, const kea_pack *whole)
{
    assert_int_equal(kea_asset_count(stack), kea_asset_count(whole));
    for (size_t i = 0; i < NAMES; i++) {
        kea_asset a, b;
        assert_int_equal(kea_asset_at(stack, i, &a), kea_asset_at(whole, i, &b));
        assert_true(a.guid == b.guid);
        assert_int_equal(kea_find_guid(stack, guid_of(i), &a),
                         kea_find_guid(whole, guid_of(i), &b));
        if (!b.guid)
            continue;
        assert_same_assets(&a, &b, 1);
        kp_buffer got = {0}, expected = {0};
        describe(stack, &a, &got);
        describe(whole, &b, &expected);
        assert_int_equal(got.size, expected.size);
        assert_memory_equal(got.data, expected.data, got.size);
        kp_buffer_free(&got);
        kp_buffer_free(&expected);
    }
}

static void compare_searches(const kea_pack *stack, const kea_pack *whole, uint64_t *seed)
{
    for (size_t round = 0; round < 200; round++) {
        kea_asset a[NAMES], b[NAMES];
        size_t capacity = next_random(seed) % (round % 2 ? NAMES : 4), got, expected;
        kea_tags tags = {.type = round % 3 ? 0 : KEA_TYPE_TEXT};
        for (size_t i = next_random(seed) % 5; i > 0; i--)
            kea_tags_add_weak(&tags, keys[next_random(seed) % KP_COUNT(keys)],
                              values[next_random(seed) % KP_COUNT(values)]);
        assert_int_equal(kea_best_match(stack, &tags, a, capacity, &got), KEA_OK);
        assert_int_equal(kea_best_match(whole, &tags, b, capacity, &expected), KEA_OK);
        assert_int_equal(got, expected);
        assert_same_assets(a, b, got < capacity ? got : capacity);
        const uint64_t id[4] = {0, KEA_TYPE_TEXT + next_random(seed) % 3};
        assert_int_equal(kea_assets_of_type(stack, (const void *)id, a, capacity, &got), KEA_OK);
        assert_int_equal(kea_assets_of_type(whole, (const void *)id, b, capacity, &expected),
                         KEA_OK);
        assert_int_equal(got, expected);
        assert_same_assets(a, b, got < capacity ? got : capacity);
    }
}

static void compare(const kea_pack *stack, const game *result, ledger *book, uint64_t *seed)
{
    test_pack fresh = {0};
    for (size_t i = 0; i < NAMES; i++) {
        if (result->versions[i])
            add_asset(&fresh, i, result->versions[i]);
        if (result->holes[i])
            KP_PUSH(&fresh.contents.holes, guid_of(i));
    }
    test_pack_write(&fresh, KP_ZLIB, true);
    kea_pack *whole = test_pack_open(&fresh, FROM_MEMORY, NULL);
    compare_assets(stack, whole);
    size_t allocations = book->allocations;
    compare_searches(stack, whole, seed);
    assert_int_equal(book->allocations, allocations);
    kea_close(whole);
    test_pack_free(&fresh);
}

/* From a path, the volume is there already. */
static void mount_with_volume(test_pack *files, kea_pack *pack, uint64_t *seed)
{
    assert_int_equal(test_pack_mount(&files[0], next_random(seed) % SOURCE_COUNT, pack), KEA_OK);
    assert_int_equal(test_pack_mount(&files[1], next_random(seed) % SOURCE_COUNT, pack), KEA_OK);
}

static void assert_verifies(const kp_strings *paths, size_t asset_count)
{
    kp_diag diag = {0};
    kp_reader reader;
    kp_verify_result result;
    if (!kp_reader_open_stack(&reader, paths, true, &diag) ||
        !kp_verify_pack(&reader, &(kp_verify_options){0}, &result, &diag))
        fail_msg("%s", diag.messages.items[0].cause);
    assert_int_equal(reader.info.asset_count, asset_count);
    kp_reader_close(&reader);
}

static void try_stack(uint64_t seed)
{
    static const char *const names[] = {"g.kea", "g.2.kea", "g.de.kea", "g.de.2.kea"};
    test_pack(*files)[FILES] = kp_alloc(LAYERS, sizeof *files);
    size_t layers = 1 + next_random(&seed) % LAYERS;
    kp_strings paths = {0};
    game result = {0};
    for (size_t layer = 0; layer < layers; layer++) {
        kp_stacking *head = &files[layer][MAIN].contents.stacking;
        head->kind = layer == 0               ? KEA_PACK_WHOLE
                     : next_random(&seed) % 3 ? KEA_PACK_PATCH
                                              : KEA_PACK_ADDON;
        for (size_t below = 0; below < layer; below++)
            KP_PUSH(&head->bases, test_pack_fingerprint(&files[below][MAIN]));
        for (size_t file = 0; file < FILES; file++)
            test_pack_place(&files[layer][file], &files[layer][MAIN], names[file]);
        game next = next_game(&result, head->kind, &seed);
        write_layer(files[layer], &result, &next, &seed);
        KP_PUSH(&paths, files[layer][MAIN].path);
        result = next;
    }
    ledger book = {0};
    kea_options options = ledger_options(&book);
    kea_pack *pack = test_pack_open(&files[0][MAIN], next_random(&seed) % SOURCE_COUNT, &options);
    for (size_t layer = 0; layer < layers; layer++)
        mount_with_volume(&files[layer][MAIN], pack, &seed);
    /* The parts come late and out of order, as a player may install them. */
    for (size_t i = 0, first = next_random(&seed) % layers; i < layers; i++)
        mount_with_volume(&files[(first + i) % layers][PART], pack, &seed);
    compare(pack, &result, &book, &seed);
    assert_verifies(&paths, kea_asset_count(pack));
    kea_close(pack);
    assert_int_equal(book.held, 0);
    for (size_t i = 0; i < layers * FILES; i++)
        test_pack_free(&files[i / FILES][i % FILES]);
    free(paths.items);
    free(files);
}

static void random_stacks_answer_as_a_fresh_pack(void **unused)
{
    for (uint64_t seed = 1; seed <= ROUNDS; seed++)
        try_stack(seed);
}

RUN_TESTS(TEST(random_stacks_answer_as_a_fresh_pack))
