/* Wrong offsets and counts under right checksums, so that only the bounds checks can stop them. */
#include "runtime/kea_private.h"
#include "tests/support/test_pack.h"

enum { SIZE = 1000 };

/* Places to damage, besides the sections. */
enum { HEADER = KEA_KNOWN_SECTIONS, BLOCK_TABLE };
#define SLOT(section) (KEA_HEADER_SECTIONS + (section)*KEA_SLOT_SIZE)

static const struct damage {
    size_t place, field, width;
    uint64_t value;
} damages[] = {
    {HEADER, KEA_HEADER_DATA, 8, 0},
    {HEADER, KEA_HEADER_DATA, 8, UINT64_MAX},
    {HEADER, KEA_HEADER_BLOCK_SIZE, 4, 0},
    {HEADER, KEA_HEADER_BUCKET_BITS, 4, 20},
    {HEADER, KEA_HEADER_BUCKET_BITS, 4, 64},
    {HEADER, SLOT(KEA_ASSETS) + KEA_SLOT_OFFSET, 8, UINT64_MAX - 8},
    {HEADER, SLOT(KEA_ASSETS) + KEA_SLOT_LENGTH, 8, KEA_ASSET_SIZE - 1},
    {HEADER, SLOT(KEA_NAMES) + KEA_SLOT_LENGTH, 8, 1 << 20},
    {HEADER, SLOT(KEA_NAMES) + KEA_SLOT_LENGTH, 8, 2}, /* cuts off the NUL */
    {KEA_BUCKETS, 0, 8, UINT64_MAX},
    {KEA_ASSETS, KEA_ASSET_OFFSET, 8, UINT64_MAX},
    {KEA_ASSETS, KEA_ASSET_LENGTH, 8, UINT64_MAX},
    {KEA_ASSETS, KEA_ASSET_LENGTH, 8, SIZE - 1},
    {KEA_ASSETS, KEA_ASSET_LENGTH, 8, SIZE + 1},
    {KEA_ASSETS, KEA_ASSET_STORED, 8, UINT64_MAX},
    {KEA_ASSETS, KEA_ASSET_NAME, 4, 1 << 20},
    {KEA_ASSETS, KEA_ASSET_FOOTER, 4, UINT32_MAX},
    {KEA_ASSETS, KEA_ASSET_NEED_COUNT, 4, UINT32_MAX},
    {KEA_ASSETS, KEA_ASSET_WEAK_COUNT, 4, 1},
    {KEA_ASSETS, KEA_ASSET_FIRST_TAG, 4, UINT32_MAX},
    {KEA_ASSETS, KEA_ASSET_TAG_COUNT, 2, 2},
    {KEA_ASSETS, KEA_ASSET_CODEC, 1, 9},
    {KEA_ASSET_TAGS, 0, 4, 1},
    {KEA_TAG_VALUES, KEA_VALUE_KEY, 4, 1},
    {KEA_TAG_VALUES, KEA_VALUE_TEXT, 4, UINT32_MAX},
    {KEA_TAG_KEYS, KEA_KEY_TEXT, 4, UINT32_MAX},
    {BLOCK_TABLE, KEA_BLOCK_END, 8, 0},
    {BLOCK_TABLE, KEA_BLOCK_END, 8, UINT64_MAX},
    {BLOCK_TABLE, KEA_BLOCK_CHECK, 4, 0},
};

static void store(unsigned char *at, size_t width, uint64_t value)
{
    for (size_t i = 0; i < width; i++)
        at[i] = (unsigned char)(value >> 8 * i);
}

static unsigned char *section(unsigned char *file, size_t id)
{
    return file + kea_load64(file + SLOT(id) + KEA_SLOT_OFFSET);
}

static void apply(test_pack *made, struct damage damage)
{
    unsigned char *file = made->bytes, *record = section(file, KEA_ASSETS), *place = file;
    size_t index_size = kea_load64(file + KEA_HEADER_DATA) - KEA_HEADER_SIZE;
    if (damage.place == BLOCK_TABLE)
        place += kea_load64(file + KEA_HEADER_DATA) + kea_load64(record + KEA_ASSET_STORED);
    else if (damage.place != HEADER)
        place = section(file, damage.place);
    store(place + damage.field, damage.width, damage.value);
    store(record + KEA_ASSET_CHECK, 4, kea_asset_check(record));
    store(file + KEA_HEADER_INDEX_CHECK, 4, kea_crc32(file + KEA_HEADER_SIZE, index_size));
    store(file + KEA_HEADER_CHECK, 4,
          kea_crc32(file + KEA_HEADER_VERSION, KEA_HEADER_SIZE - KEA_HEADER_VERSION));
}

static void add_asset(test_pack *made)
{
    kp_pack_entry *entry = test_pack_add(made, "asset", test_pack_sample(made, SIZE, SIZE), SIZE);
    test_pack_need(entry, entry->guid);
    test_pack_tag(made, entry, "key", "value");
}

/* The first failure met in using all of the pack. */
static kea_status use(test_pack *made, test_source source)
{
    kea_pack *pack;
    kea_asset asset;
    kea_tag tags[2];
    uint64_t guids[2];
    size_t count;
    char byte;
    kea_status status = test_pack_try_open(made, source, NULL, &pack);
    if (status == KEA_OK)
        status = kea_find_name(pack, "asset", &asset);
    if (status == KEA_OK)
        status = kea_read(pack, &asset, 0, &byte, 1);
    if (status == KEA_OK)
        status = kea_asset_needs(pack, &asset, guids, 2, &count);
    if (status == KEA_OK)
        status = kea_asset_weak(pack, &asset, guids, 2, &count);
    if (status == KEA_OK)
        status = kea_asset_tags(pack, &asset, tags, 2, &count);
    kea_close(pack);
    return status;
}

static void wrong_offsets_are_refused(void **unused)
{
    test_pack made = {0};
    add_asset(&made);
    for (kp_compression codec = KP_ZLIB; codec <= KP_ZSTD; codec++)
        for (size_t i = 0; i < sizeof damages / sizeof *damages; i++) {
            test_pack_write(&made, codec, true);
            apply(&made, (struct damage){HEADER}); /* redoing the checksums is harmless */
            assert_int_equal(use(&made, FROM_MEMORY), KEA_OK);
            apply(&made, damages[i]);
            if (use(&made, FROM_MEMORY) != KEA_DAMAGED || use(&made, FROM_IO) != KEA_DAMAGED)
                fail_msg("damages[%zu] was not reported", i);
        }
    test_pack_free(&made);
}

static void a_later_version_or_feature_is_too_new(void **unused)
{
    test_pack made = {0};
    add_asset(&made);
    for (size_t field = KEA_HEADER_VERSION; field <= KEA_HEADER_FEATURES; field += 4) {
        test_pack_write(&made, KP_ZLIB, true);
        apply(&made, (struct damage){HEADER, field, 4, 1 << 20});
        assert_int_equal(use(&made, FROM_MEMORY), KEA_TOO_NEW);
    }
    test_pack_free(&made);
}

static void no_asset_is_stored_larger_than_it_is(void **unused)
{
    test_pack made = {0};
    kea_asset asset;
    add_asset(&made);
    test_pack_write(&made, KP_UNCOMPRESSED, true);
    apply(&made, (struct damage){KEA_ASSETS, KEA_ASSET_STORED, 8, SIZE + 1});
    kea_pack *pack = test_pack_open(&made, FROM_MEMORY, NULL);
    assert_int_equal(kea_find_name(pack, "asset", &asset), KEA_DAMAGED);
    assert_int_equal(kea_asset_at(pack, 0, &asset), KEA_DAMAGED);
    kea_close(pack);
    test_pack_free(&made);
}

RUN_TESTS(TEST(wrong_offsets_are_refused), TEST(no_asset_is_stored_larger_than_it_is),
          TEST(a_later_version_or_feature_is_too_new))
