#include "base/encoding.h"
#include "base/files.h"
#include "base/path.h"
#include "base/text.h"
#include "tests/support/unit.h"

static void tidies_paths(void **state)
{
    static const char *const cases[][2] = {
        {"a/./b//c/", "a/b/c"},      {"a/b/../c", "a/c"}, {"a/..", ""},
        {"../a/../../b", "../../b"}, {"/a/../b", "/b"},   {"a/../../b", "../b"},
        {"..a/.b", "..a/.b"},        {"/", "/"},
    };
    for (size_t i = 0; i < KP_COUNT(cases); i++) {
        char path[32];
        strcpy(path, cases[i][0]);
        assert_int_equal(kp_path_tidy(path), strlen(cases[i][1]));
        assert_string_equal(path, cases[i][1]);
    }
}

static void expect_decoded(const char *bytes, size_t size, const char *expected)
{
    kp_buffer text = {0};
    assert_int_equal(kp_decode_text(&text, bytes, size), expected != NULL);
    assert_string_equal(kp_buffer_text(&text), expected ? expected : "");
    kp_buffer_free(&text);
}
#define EXPECT_DECODED(bytes, expected) expect_decoded(bytes, sizeof(bytes) - 1, expected)

static void finds_the_part_below_a_folder(void **state)
{
    static const char *const cases[][3] = {
        {"a/b", "a/b/c/d", "c/d"}, {"a/b", "a/b", ""},    {"a/b", "a/bc", NULL}, {"a/b", "a", NULL},
        {"/", "/a", "a"},          {"/", "/", ""},        {"", "a", "a"},        {"", "/a", NULL},
        {"", "../a", NULL},        {"..", "../..", NULL}, {"..", "../a", "a"},   {"", "..a", "..a"},
    };
    for (size_t i = 0; i < KP_COUNT(cases); i++)
        assert_true(kp_equal_or_null(kp_path_below(cases[i][0], cases[i][1]), cases[i][2]));
}

static void makes_paths_absolute(void **state)
{
    kp_arena arena = {0};
    const char *here = kp_real_path(&arena, ".");
    assert_string_equal(kp_absolute_path(&arena, "."), here);
    assert_string_equal(kp_absolute_path(&arena, "absent/../b/"), kp_path_join(&arena, here, "b"));
    assert_string_equal(kp_absolute_path(&arena, "/a//b/.."),
                        kp_path_join(&arena, kp_real_path(&arena, "/"), "a"));
    kp_arena_free(&arena);
}

static void decodes_text_as_saved(void **state)
{
    EXPECT_DECODED("", "");
    EXPECT_DECODED("\xef\xbb\xbfx\r\ny\rz", "x\ny\nz");
    EXPECT_DECODED("\xff\xfex\0\xe9\0\r\0\n\0", "xé\n");
    EXPECT_DECODED("\xfe\xff\0x\0\xe9", "xé");
    EXPECT_DECODED("x\0y\0", "xy");
    EXPECT_DECODED("caf\xe9 \x80\ncafé", "café €\ncafé");
    EXPECT_DECODED("\x89PNG\r\n\x1a\n\0\0\0\r", NULL);
}

static void suggests_near_spellings(void **state)
{
    kp_spelling near = {.word = "exlcude"};
    kp_consider(&near, "keep");
    assert_null(near.best);
    kp_consider(&near, "excludes");
    kp_consider(&near, "exclude");
    assert_string_equal(near.best, "exclude");
}

static void shows_sizes_and_odd_bytes(void **state)
{
    assert_string_equal(kp_format_size(999).text, "999 B");
    assert_string_equal(kp_format_size(999999).text, "1.0 MB");
    assert_string_equal(kp_format_size(4700000000).text, "4.7 GB");
    kp_buffer text = {0};
    kp_append_printable(&text, "é\n\033[0m\xff");
    assert_string_equal(text.data, "é\\x0a\\x1b[0m\\xff");
    kp_buffer_free(&text);
}

static void reads_sizes_as_written(void **state)
{
    static const struct {
        const char *text;
        uint64_t bytes;
    } sizes[] = {{"700", 700},
                 {"4.7 GB", 4700000000},
                 {"650MiB", 681574400},
                 {" 2\u00a0kb ", 2000},
                 {".5 KiB", 512},
                 {"1 byte", 1},
                 {"0.0001 MiB", 104},
                 {"0", 0},
                 {"2 TiB", 2199023255552}};
    uint64_t bytes;
    for (size_t i = 0; i < KP_COUNT(sizes); i++) {
        assert_null(kp_parse_size(sizes[i].text, &bytes));
        assert_int_equal(bytes, sizes[i].bytes);
    }
    static const char *const slips[][2] = {
        {"", "number"},      {"-1 MB", "number"},   {"GB", "number"},
        {"4,7 GB", "comma"}, {"4G", "known unit"},  {"1 MB x", "known unit"},
        {"1.5", "fraction"}, {"1e9", "known unit"}, {"99999999999 TB", "too large"}};
    for (size_t i = 0; i < KP_COUNT(slips); i++)
        assert_non_null(strstr(kp_parse_size(slips[i][0], &bytes), slips[i][1]));
}

RUN_TESTS(TEST(tidies_paths), TEST(finds_the_part_below_a_folder), TEST(makes_paths_absolute),
          TEST(decodes_text_as_saved), TEST(suggests_near_spellings),
          TEST(shows_sizes_and_odd_bytes), TEST(reads_sizes_as_written))
