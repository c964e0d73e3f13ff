/* Opening and closing. */
#include "tests/support/test_pack.h"

#include <string.h>

static void an_empty_pack_opens_and_holds_nothing(void **unused)
{
    test_pack made = {.contents = {.kesa_version = 3, .ket_version = 5}};
    test_pack_write(&made, KP_ZLIB, true);
    for (test_source source = FROM_FILE; source < SOURCE_COUNT; source++) {
        kea_pack *pack = test_pack_open(&made, source, NULL);
        kea_pack_info info;
        kea_asset asset;
        size_t holes;
        kea_get_pack_info(pack, &info);
        assert_true(info.size == made.size && info.asset_count == 0);
        assert_true(info.kesa_version == 3 && info.ket_version == 5);
        assert_int_equal(kea_find_name(pack, "a", &asset), KEA_NOT_FOUND);
        assert_int_equal(kea_asset_at(pack, 0, &asset), KEA_NOT_FOUND);
        assert_int_equal(kea_holes(pack, NULL, 0, &holes), KEA_OK);
        assert_int_equal(holes, 0);
        kea_close(pack);
    }
    test_pack_free(&made);
}

static void what_is_not_a_pack_is_named(void **unused)
{
    test_pack made = {0};
    test_pack_add_text(&made, "a", "");
    test_pack_add_text(&made, "b", "only some text");
    const char *empty = made.sources.files.items[0].path, *text = made.sources.files.items[1].path;
    kea_pack *pack;
    assert_int_equal(kea_open(empty, NULL, &pack), KEA_NOT_A_PACK);
    assert_int_equal(kea_open(text, NULL, &pack), KEA_NOT_A_PACK);
    assert_int_equal(kea_open(made.folder, NULL, &pack), KEA_IO_ERROR);
    assert_int_equal(kea_open("no such file", NULL, &pack), KEA_IO_ERROR);
    assert_int_equal(kea_open(NULL, NULL, &pack), KEA_BAD_ARGUMENT);
    assert_int_equal(kea_open(text, &(kea_options){0}, &pack), KEA_BAD_ARGUMENT);
    assert_int_equal(kea_open_memory(NULL, 0, NULL, &pack), KEA_BAD_ARGUMENT);
    assert_int_equal(kea_open_io(&(kea_io){0}, NULL, &pack), KEA_BAD_ARGUMENT);
    assert_null(pack);
    kea_close(pack);
    test_pack_free(&made);
}

static void memory_needs_no_alignment(void **unused)
{
    test_pack made = {0};
    kea_pack *pack;
    test_pack_add_text(&made, "a", "alpha");
    test_pack_write(&made, KP_ZLIB, true);
    char *odd = (char *)kp_arena_alloc(&made.arena, made.size + 1, 1) + 1;
    memcpy(odd, made.bytes, made.size);
    assert_int_equal(kea_open_memory(odd, made.size, NULL, &pack), KEA_OK);
    assert_asset_text(pack, "a", "alpha");
    kea_close(pack);
    test_pack_free(&made);
}

static void an_open_pack_outlives_a_rebuild(void **unused)
{
    test_pack made = {0};
    test_pack_add_text(&made, "b", "beta");
    test_pack_write(&made, KP_ZLIB, true);
    kea_pack *before = test_pack_open(&made, FROM_FILE, NULL);
    test_pack_add_text(&made, "c", "gamma");
    test_pack_write(&made, KP_ZSTD, true);
    assert_int_equal(kea_asset_count(before), 1);
    assert_asset_text(before, "b", "beta");
    kea_close(before);
    test_pack_free(&made);
}

typedef struct stream {
    kea_io inner;
    int reads_left, closes;
} stream;

static kea_status read_stream(void *context, uint64_t offset, void *buffer, size_t length)
{
    stream *self = context;
    if (self->reads_left-- <= 0)
        return KEA_IO_ERROR;
    return self->inner.read(self->inner.context, offset, buffer, length);
}

static void close_stream(void *context)
{
    ((stream *)context)->closes++;
}

static void io_errors_are_passed_on_and_only_kea_close_closes(void **unused)
{
    test_pack made = {0};
    test_pack_add_text(&made, "a", "alpha");
    test_pack_write(&made, KP_ZLIB, true);
    stream source = {.inner = test_pack_io(&made)};
    kea_io io = {made.size, &source, read_stream, close_stream};
    kea_pack *pack;
    char byte;
    for (int reads = 0; reads < 2; reads++) {
        source.reads_left = reads;
        assert_int_equal(kea_open_io(&io, NULL, &pack), KEA_IO_ERROR);
    }
    source.reads_left = 2;
    assert_int_equal(kea_open_io(&io, NULL, &pack), KEA_OK);
    kea_asset asset = must_find(pack, "a");
    assert_int_equal(kea_read(pack, &asset, 0, &byte, 1), KEA_IO_ERROR);
    source.reads_left = 2;
    assert_asset_text(pack, "a", "alpha");
    assert_int_equal(source.closes, 0);
    kea_close(pack);
    assert_int_equal(source.closes, 1);
    test_pack_free(&made);
}

RUN_TESTS(TEST(an_empty_pack_opens_and_holds_nothing), TEST(what_is_not_a_pack_is_named),
          TEST(memory_needs_no_alignment), TEST(an_open_pack_outlives_a_rebuild),
          TEST(io_errors_are_passed_on_and_only_kea_close_closes))
