/* Streams, and packs inside other files. damage_test.c has their failures. */
#include "base/output.h"
#include "tests/runtime/ledger.h"
#include "tests/support/test_pack.h"

#include <string.h>

enum { SIZE = 700000, BLOCK = 1 << 18 };

static void a_stream_reads_as_memory_does(void **unused)
{
    static unsigned char got[SIZE];
    test_pack made = {0};
    unsigned char *bytes = test_pack_sample(&made, SIZE, 200000);
    unsigned seed = 1;
    test_pack_add(&made, "a", bytes, SIZE);
    test_pack_write(&made, KP_ZSTD, true);
    for (test_source source = 0; source < SOURCE_COUNT; source++) {
        kea_pack *pack = test_pack_open(&made, source, NULL);
        kea_asset asset = must_find(pack, "a");
        kea_stream *stream;
        assert_int_equal(kea_stream_open(pack, &asset, &stream), KEA_OK);
        for (size_t turn = 0, at = 0, done; turn < 300; turn++, at += done) {
            const size_t any = (size_t)rand_r(&seed) % SIZE;
            const size_t places[] = {at, at, at - !!at, any, 0, BLOCK - 1, BLOCK, SIZE + 5};
            const size_t lengths[] = {0, 1, 1, 1, 2, BLOCK, any};
            size_t place = places[(size_t)rand_r(&seed) % KP_COUNT(places)];
            size_t length = lengths[(size_t)rand_r(&seed) % KP_COUNT(lengths)];
            size_t rest = place < SIZE ? SIZE - place : 0;
            assert_int_equal(kea_stream_tell(stream), at);
            kea_stream_seek(stream, at = place);
            assert_int_equal(kea_stream_read(stream, got, length, &done), KEA_OK);
            assert_int_equal(done, length < rest ? length : rest);
            assert_true(done == 0 || memcmp(got, bytes + at, done) == 0);
        }
        kea_stream_close(stream);
        kea_close(pack);
    }
    test_pack_free(&made);
}

static void a_block_is_read_once_and_a_failure_may_be_tried_again(void **unused)
{
    test_pack made = {0};
    ledger book = {0};
    kea_options options = ledger_options(&book);
    test_pack_add_text(&made, "a", "text");
    test_pack_write(&made, KP_UNCOMPRESSED, true);
    kea_pack *pack = test_pack_open(&made, FROM_IO, &options);
    kea_asset asset = must_find(pack, "a");
    kea_stream *stream;
    char got[5] = "";
    size_t done;
    assert_int_equal(kea_stream_open(pack, &asset, &stream), KEA_OK);
    book.failing = book.allocations + 1;
    assert_int_equal(kea_stream_read(stream, got, 1, &done), KEA_OUT_OF_MEMORY);
    assert_true(done == 0 && kea_stream_tell(stream) == 0);
    for (size_t i = 0; i < 5; i++)
        assert_int_equal(kea_stream_read(stream, got + i, 1, &done), KEA_OK);
    assert_string_equal(got, "text");
    assert_int_equal(book.allocations, book.failing + 1);
    kea_stream_close(stream);
    kea_close(pack);
    test_pack_free(&made);
}

/* The pack comes after `before` bytes, which start with a copy of its header if that fits. */
static const char *embed(test_pack *made, size_t before, size_t kept, size_t after)
{
    const char *path = kp_arena_format(&made->arena, "%s/joined", made->folder);
    unsigned char *bytes = calloc(before + kept + after + 1, 1);
    memcpy(bytes, made->bytes, before >= 100 ? 100 : 0);
    memcpy(bytes + before, made->bytes, kept);
    assert_true(kp_write_file(path, bytes, before + kept + after, &(kp_diag){0}));
    free(bytes);
    return path;
}

static void check_opened(kea_status status, kea_pack **pack)
{
    assert_int_equal(status, KEA_OK);
    assert_asset_text(*pack, "a", "text");
    kea_close(*pack);
}

static void a_pack_is_found_inside_a_file(void **unused)
{
    const size_t offsets[] = {0, 1, 65504, 65505, 65535, 65536, 65537, 200001};
    test_pack made = {0};
    kea_pack *pack;
    test_pack_add_text(&made, "a", "text");
    test_pack_write(&made, KP_ZLIB, true);
    for (size_t i = 0; i < KP_COUNT(offsets); i++) {
        const char *path = embed(&made, offsets[i], made.size, 0);
        check_opened(kea_open_appended(path, NULL, &pack), &pack);
        embed(&made, offsets[i], made.size, 7);
        check_opened(kea_open_at(path, offsets[i], NULL, &pack), &pack);
        assert_int_equal(kea_open_appended(path, NULL, &pack), KEA_NOT_A_PACK);
        assert_int_equal(kea_open_at(path, offsets[i] + 1, NULL, &pack), KEA_NOT_A_PACK);
        assert_int_equal(kea_open_at(path, UINT64_MAX, NULL, &pack), KEA_NOT_A_PACK);
    }
    for (size_t kept = 0; kept < made.size; kept += 13) {
        const char *path = embed(&made, 3, kept, 0);
        assert_int_equal(kea_open_at(path, 3, NULL, &pack),
                         kept < 32 ? KEA_NOT_A_PACK : KEA_DAMAGED);
        assert_int_equal(kea_open_appended(path, NULL, &pack), KEA_NOT_A_PACK);
    }
    for (size_t turn = 1; turn <= 2; turn++) {
        ledger book = {.failing = turn};
        kea_options options = ledger_options(&book);
        assert_int_equal(kea_open_appended(made.path, &options, &pack), KEA_OUT_OF_MEMORY);
        assert_true(!pack && book.held == 0);
    }
    test_pack_free(&made);
}

RUN_TESTS(cmocka_unit_test(a_stream_reads_as_memory_does),
          cmocka_unit_test(a_block_is_read_once_and_a_failure_may_be_tried_again),
          cmocka_unit_test(a_pack_is_found_inside_a_file))
