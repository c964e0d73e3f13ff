/* A file's own footer, as a level editor writes it and a game reads it. */
#include "runtime/kea_format.h"
#include "tests/support/unit.h"

#include "kea.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static const uint64_t needs[] = {0x0807060504030201, 2}, weak[] = {3};
enum { CONTENT = 5, FOOTER = 48, SIZE = CONTENT + FOOTER, CHECKED = FOOTER - 12 };

static void write_level(unsigned char *file)
{
    memset(file, 'x', CONTENT);
    assert_int_equal(kea_write_footer(needs, 2, weak, 1, file + CONTENT, FOOTER), KEA_OK);
}

static void seal(unsigned char *footer)
{
    for (int i = 0; i < 4; i++)
        footer[CHECKED + i] = (unsigned char)(crc32(0, footer, CHECKED) >> 8 * i);
}

static void the_bytes_are_as_documented_and_read_back(void **unused)
{
    unsigned char file[SIZE], expected[] = "\1\2\3\4\5\6\7\10\2\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0"
                                           "\2\0\0\0\1\0\0\0\1\0\0\0....\211KEAFOOT";
    write_level(file);
    seal(expected);
    assert_memory_equal(file + CONTENT, expected, FOOTER);
    kea_footer footer;
    assert_int_equal(kea_read_footer(file, SIZE, &footer), KEA_OK);
    assert_int_equal(footer.content_size, CONTENT);
    assert_int_equal(kea_footer_need(&footer, 0), needs[0]);
    assert_int_equal(kea_footer_need(&footer, 2), 0);
    assert_int_equal(kea_footer_weak(&footer, 0), 3);
    assert_int_equal(kea_footer_weak(&footer, 1), 0);
}

static void sizes_have_limits(void **unused)
{
    unsigned char file[SIZE];
    kea_footer footer;
    assert_int_equal(kea_footer_size(1 << 24, 0), (8 << 24) + 24);
    assert_int_equal(kea_footer_size(1 << 24, 1), 0);
    assert_int_equal(kea_footer_size(SIZE_MAX, 2), 0);
    assert_int_equal(kea_write_footer(needs, 2, weak, 1, file, FOOTER - 1), KEA_BAD_ARGUMENT);
    assert_int_equal(kea_write_footer(NULL, 0, NULL, 0, file, 24), KEA_OK);
    assert_int_equal(kea_read_footer(file, 24, &footer), KEA_OK);
    assert_int_equal(kea_read_footer(NULL, 0, &footer), KEA_NOT_FOUND);
}

static void no_damage_passes(void **unused)
{
    unsigned char file[SIZE];
    kea_footer footer;
    for (int bit = 0; bit < FOOTER * 8; bit++) {
        write_level(file);
        file[CONTENT + bit / 8] ^= (unsigned char)(1 << bit % 8);
        assert_int_equal(kea_read_footer(file, SIZE, &footer),
                         bit / 8 < FOOTER - KEA_MAGIC_SIZE ? KEA_DAMAGED : KEA_NOT_FOUND);
        assert_null(footer.guids);
    }
    write_level(file);
    for (size_t size = KEA_MAGIC_SIZE; size < FOOTER; size++) {
        void *tail = memcpy(malloc(size), file + SIZE - size, size);
        assert_int_equal(kea_read_footer(tail, size, &footer), KEA_DAMAGED);
        free(tail);
    }
    file[CONTENT + CHECKED - 4] = 2;
    seal(file + CONTENT);
    assert_int_equal(kea_read_footer(file, SIZE, &footer), KEA_TOO_NEW);
}

RUN_TESTS(TEST(the_bytes_are_as_documented_and_read_back), TEST(sizes_have_limits),
          TEST(no_damage_passes))
