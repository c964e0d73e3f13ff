/* Compares kp_decode_text with the C library's iconv. */
#include "base/encoding.h"
#include "tests/support/unit.h"

#include <iconv.h>

enum { ROOM = 64 };

static bool convert(const char *encoding, char *bytes, size_t size, char out[ROOM])
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    assert_true((intptr_t)converter != -1);
    size_t room = ROOM - 1;
    bool ok = iconv(converter, &bytes, &size, &out, &room) != (size_t)-1;
    *out = '\0';
    iconv_close(converter);
    return ok;
}

/* `expected` is NULL for bytes that are not text. */
static void assert_decodes(const char *bytes, size_t size, const char *expected)
{
    kp_buffer text = {0};
    assert_int_equal(kp_decode_text(&text, bytes, size), expected != NULL);
    assert_string_equal(kp_buffer_text(&text), expected ? expected : "");
    kp_buffer_free(&text);
}

static void decodes_every_legacy_byte(void **state)
{
    for (int byte = ' '; byte <= 0xff; byte++) {
        char line[] = {'a', '\x80', (char)byte}, expected[ROOM];
        assert_true(convert("WINDOWS-1252", line, sizeof line, expected) ||
                    convert("ISO-8859-1", line, sizeof line, expected));
        assert_decodes(line, sizeof line, expected);
    }
}

static void decodes_or_refuses_utf16(void **state)
{
    static const uint16_t units[] = {'a',    0xe9,   0x20ac, 0xd7ff, 0xd800, 0xd83d,
                                     0xdbff, 0xdc00, 0xdfff, 0xe000, 0xfeff, 0xffff};
    uint64_t seed = 1;
    for (int round = 0; round < 5000; round++) {
        char bytes[10], expected[ROOM];
        size_t high = round % 2, size = 2 + next_random(&seed) % (sizeof bytes - 1);
        for (size_t at = 0; at < sizeof bytes; at += 2) {
            uint16_t unit = at ? units[next_random(&seed) % KP_COUNT(units)] : 0xfeff;
            bytes[at + high] = (char)(unit >> 8);
            bytes[at + !high] = (char)unit;
        }
        bool ok = convert(high ? "UTF-16LE" : "UTF-16BE", bytes + 2, size - 2, expected);
        assert_decodes(bytes, size, ok ? expected : NULL);
    }
}

RUN_TESTS(TEST(decodes_every_legacy_byte), TEST(decodes_or_refuses_utf16))
