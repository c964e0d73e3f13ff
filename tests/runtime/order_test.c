/* Load order, and views. */
#include "tests/runtime/ledger.h"
#include "tests/support/test_pack.h"

#include <string.h>

/* Assets and what they need are named by single letters. */
static void add(test_pack *made, const char *name, const char *needs)
{
    kp_pack_entry *entry = test_pack_add_text(made, name, "");
    for (; *needs; needs++)
        test_pack_need(entry, kea_name_guid((char[]){*needs, 0}));
}

static void assert_order(const kea_pack *pack, const char *name, const char *expected)
{
    kea_asset asset = must_find(pack, name), out[8];
    char order[9] = "";
    size_t count;
    assert_int_equal(kea_load_order(pack, &asset, out, KP_COUNT(out), &count), KEA_OK);
    for (size_t i = 0; i < count; i++)
        order[i] = out[i].name[0];
    assert_string_equal(order, expected);
}

static void needs_come_first_and_once(void **unused)
{
    test_pack made = {0};
    add(&made, "a", "bcd");
    add(&made, "b", "cd");
    add(&made, "c", "dh");
    add(&made, "d", "");
    test_pack_weak(&made.contents.entries.items[3], kea_name_guid("x"));
    add(&made, "x", "y");
    add(&made, "y", "z");
    add(&made, "z", "xz");
    add(&made, "m", "n");
    KP_PUSH(&made.contents.holes, kea_name_guid("h"));
    test_pack_write(&made, KP_ZLIB, true);
    kea_pack *pack = test_pack_open(&made, FROM_MEMORY, NULL);
    assert_order(pack, "a", "dcba");
    assert_order(pack, "d", "d");
    assert_order(pack, "x", "zyx");
    assert_order(pack, "y", "xzy");
    kea_asset lacking = must_find(pack, "m");
    size_t count;
    assert_int_equal(kea_load_order(pack, &lacking, NULL, 0, &count), KEA_NOT_FOUND);
    assert_int_equal(count, 0);
    kea_close(pack);
    test_pack_free(&made);
}

/* The links share one file. */
static void add_chain(test_pack *made, size_t length)
{
    kp_pack_entry first = *test_pack_add_text(made, "0", "");
    for (size_t i = 1; i < length; i++) {
        kp_pack_entry link = first;
        link.name = kp_arena_format(&made->arena, "%zu", i);
        link.guid = kea_name_guid(link.name);
        test_pack_need(&link, made->contents.entries.items[i - 1].guid);
        KP_PUSH(&made->contents.entries, link);
    }
    test_pack_write(made, KP_ZLIB, true);
}

static void a_deep_chain_survives_every_failing_allocation(void **unused)
{
    enum { LENGTH = 50000 };
    test_pack made = {0};
    ledger book = {0};
    kea_options options = ledger_options(&book);
    add_chain(&made, LENGTH);
    kea_pack *pack = test_pack_open(&made, FROM_MEMORY, &options);
    kea_asset top = must_find(pack, "49999"), *out = kp_alloc(LENGTH - 1, sizeof *out);
    size_t count = 0, held = book.held;
    kea_status status = KEA_OUT_OF_MEMORY;
    while (status == KEA_OUT_OF_MEMORY) {
        book.allocations = 0;
        book.failing++;
        status = kea_load_order(pack, &top, out, LENGTH - 1, &count);
        assert_int_equal(count, status == KEA_OK ? LENGTH : 0);
        assert_int_equal(book.held, held);
    }
    assert_int_equal(status, KEA_OK);
    assert_in_range(book.failing, 3, 20);
    for (size_t i = 0; i < LENGTH - 1; i++)
        assert_int_equal(out[i].guid, made.contents.entries.items[i].guid);
    free(out);
    kea_close(pack);
    test_pack_free(&made);
}

static void prefetching_survives_every_source_and_failing_allocation(void **unused)
{
    enum { LENGTH = 5000 };
    test_pack made = {0};
    add_chain(&made, LENGTH);
    kp_pack_entry *level = test_pack_add_text(&made, "level", "some bytes");
    test_pack_need(level, kea_name_guid("4999"));
    for (size_t i = 0; i < 100; i++) {
        const char *name = kp_arena_format(&made.arena, "part %zu", i);
        test_pack_need(&made.contents.entries.items[LENGTH], kea_name_guid(name));
        test_pack_add_text(&made, name, name);
    }
    add(&made, "m", "n");
    test_pack_write(&made, KP_ZLIB, true);
    for (test_source source = 0; source < SOURCE_COUNT; source++) {
        ledger book = {0};
        kea_options options = ledger_options(&book);
        kea_pack *pack = test_pack_open(&made, source, &options);
        kea_asset assets[] = {must_find(pack, "level"), must_find(pack, "m"), {0}};
        assert_int_equal(kea_prefetch(pack, NULL, 0), KEA_OK);
        assert_int_equal(kea_prefetch(pack, assets, 2), KEA_NOT_FOUND);
        assert_int_equal(kea_prefetch(pack, &assets[2], 1), KEA_BAD_ARGUMENT);
        size_t held = book.held;
        kea_status status = KEA_OUT_OF_MEMORY;
        while (status == KEA_OUT_OF_MEMORY) {
            book.allocations = 0;
            book.failing++;
            status = kea_prefetch(pack, assets, 1);
            assert_int_equal(book.held, held);
        }
        assert_int_equal(status, KEA_OK);
        assert_in_range(book.failing, 3, 20);
        kea_close(pack);
    }
    test_pack_free(&made);
}

static void a_view_is_the_checked_bytes_in_place(void **unused)
{
    enum { SIZE = 600000 };
    test_pack made = {0};
    const unsigned char *sample = test_pack_sample(&made, SIZE, 5000);
    const void *bytes;
    test_pack_add(&made, "big", sample, SIZE);
    test_pack_add_text(&made, "empty", "");
    for (int packed = 1; packed >= 0; packed--) {
        test_pack_write(&made, packed ? KP_ZLIB : KP_UNCOMPRESSED, true);
        for (test_source source = 0; source < SOURCE_COUNT; source++) {
            kea_pack *pack = test_pack_open(&made, source, NULL);
            kea_asset big = must_find(pack, "big"), empty = must_find(pack, "empty");
            assert_int_equal(kea_view(pack, &empty, &bytes),
                             source == FROM_IO ? KEA_NO_VIEW : KEA_OK);
            bool viewable = !packed && source != FROM_IO;
            assert_int_equal(kea_view(pack, &big, &bytes), viewable ? KEA_OK : KEA_NO_VIEW);
            assert_int_equal(bytes != NULL, viewable);
            assert_int_equal((uintptr_t)bytes % 16, 0);
            if (bytes)
                assert_memory_equal(bytes, sample, SIZE);
            kea_close(pack);
        }
    }
    kea_pack *pack = test_pack_open(&made, FROM_MEMORY, NULL);
    kea_asset big = must_find(pack, "big");
    assert_int_equal(kea_view(pack, &big, &bytes), KEA_OK);
    made.bytes[(const unsigned char *)bytes - made.bytes + SIZE - 1] ^= 1;
    assert_int_equal(kea_view(pack, &big, &bytes), KEA_DAMAGED);
    assert_null(bytes);
    kea_close(pack);
    test_pack_free(&made);
}

RUN_TESTS(TEST(needs_come_first_and_once), TEST(a_deep_chain_survives_every_failing_allocation),
          TEST(prefetching_survives_every_source_and_failing_allocation),
          TEST(a_view_is_the_checked_bytes_in_place))
