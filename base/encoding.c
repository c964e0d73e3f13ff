#include "base/encoding.h"

#include <string.h>
#include <utf8proc.h>

typedef enum unit_layout { BYTES, UTF16_LITTLE, UTF16_BIG } unit_layout;

bool kp_is_utf8(const char *bytes, size_t size)
{
    for (size_t at = 0; at < size;) {
        utf8proc_int32_t point;
        utf8proc_ssize_t length = 1;
        if ((unsigned char)bytes[at] >= 0x80)
            length = utf8proc_iterate((const uint8_t *)bytes + at, (utf8proc_ssize_t)(size - at),
                                      &point);
        if (length < 1)
            return false;
        at += (size_t)length;
    }
    return true;
}

static unit_layout guess_layout(const uint8_t *bytes, size_t size)
{
    if (size >= 2 && bytes[0] == 0xff && bytes[1] == 0xfe)
        return UTF16_LITTLE;
    if (size >= 2 && bytes[0] == 0xfe && bytes[1] == 0xff)
        return UTF16_BIG;
    if (size >= 4 && bytes[0] && !bytes[1] && bytes[2] && !bytes[3])
        return UTF16_LITTLE;
    if (size >= 4 && !bytes[0] && bytes[1] && !bytes[2] && bytes[3])
        return UTF16_BIG;
    return BYTES;
}

static unsigned unit_at(const uint8_t *bytes, unit_layout layout)
{
    size_t high = layout == UTF16_LITTLE;
    return (unsigned)bytes[high] << 8 | bytes[!high];
}

/* Text may hold white space, an escape and the end-of-file mark of DOS editors. */
static bool is_binary_unit(unsigned unit)
{
    return unit < '\t' || (unit > '\r' && unit < ' ' && unit != 0x1a && unit != 0x1b);
}

static bool has_only_text(const uint8_t *bytes, size_t size, unit_layout layout)
{
    if (layout == BYTES) {
        for (size_t at = 0; at < size; at++)
            if (is_binary_unit(bytes[at]))
                return false;
        return true;
    }
    for (size_t at = 0; at + 1 < size; at += 2)
        if (is_binary_unit(unit_at(bytes + at, layout)))
            return false;
    return true;
}

bool kp_looks_like_text(const void *bytes, size_t size)
{
    size = size < KP_TEXT_SAMPLE ? size : KP_TEXT_SAMPLE;
    return has_only_text(bytes, size, guess_layout(bytes, size));
}

static void append_point(kp_buffer *out, unsigned point)
{
    utf8proc_uint8_t bytes[4];
    kp_append(out, bytes, (size_t)utf8proc_encode_char((utf8proc_int32_t)point, bytes));
}

/* False for half a unit or half a surrogate pair. */
static bool append_utf16(kp_buffer *out, const uint8_t *bytes, size_t size, unit_layout layout)
{
    for (size_t at = 0; at + 1 < size; at += 2) {
        unsigned point = unit_at(bytes + at, layout);
        if (point >= 0xd800 && point < 0xe000) {
            at += 2;
            unsigned low = at + 1 < size ? unit_at(bytes + at, layout) : 0;
            if (point >= 0xdc00 || low < 0xdc00 || low >= 0xe000)
                return false;
            point = 0x10000 + ((point - 0xd800) << 10) + (low - 0xdc00);
        }
        append_point(out, point);
    }
    return size % 2 == 0;
}

/* 0 for a byte that Windows-1252 leaves undefined. It differs from Latin-1 only in this range. */
static unsigned windows_1252_point(uint8_t byte)
{
    static const uint16_t from_0x80[32] = {
        0x20ac, 0,      0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
        0x2039, 0x0152, 0,      0x017d, 0,      0,      0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0,      0x017e, 0x0178};
    return byte >= 0x80 && byte < 0xa0 ? from_0x80[byte - 0x80] : byte;
}

/* Reads the line as Windows-1252 if it can be that, and otherwise as Latin-1. */
static void append_legacy_line(kp_buffer *out, const uint8_t *bytes, size_t size)
{
    bool is_windows = true;
    for (size_t at = 0; is_windows && at < size; at++)
        is_windows = windows_1252_point(bytes[at]) != 0;
    for (size_t at = 0; at < size; at++)
        append_point(out, is_windows ? windows_1252_point(bytes[at]) : bytes[at]);
}

/* Judged a line at a time, since files edited on several machines mix the two encodings. */
static void append_mixed_lines(kp_buffer *out, const char *bytes, size_t size)
{
    while (size) {
        const char *newline = memchr(bytes, '\n', size);
        size_t length = newline ? (size_t)(newline - bytes) + 1 : size;
        if (kp_is_utf8(bytes, length))
            kp_append(out, bytes, length);
        else
            append_legacy_line(out, (const uint8_t *)bytes, length);
        bytes += length;
        size -= length;
    }
}

static void unify_line_ends(kp_buffer *text, size_t start)
{
    size_t kept = start;
    for (size_t at = start; at < text->size; at++) {
        char c = text->data[at];
        if (c != '\r')
            text->data[kept++] = c;
        else if (text->data[at + 1] != '\n')
            text->data[kept++] = '\n';
    }
    kp_truncate(text, kept);
}

bool kp_decode_text(kp_buffer *out, const char *bytes, size_t size)
{
    const uint8_t *raw = (const uint8_t *)bytes;
    unit_layout layout = guess_layout(raw, size);
    if (!has_only_text(raw, size, layout))
        return false;
    size_t start = out->size;
    kp_extend(out, 0);
    if (layout == BYTES) {
        size_t mark = size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        if (size)
            append_mixed_lines(out, bytes + mark, size - mark);
    } else {
        size_t mark = raw[0] >= 0xfe && raw[1] >= 0xfe ? 2 : 0;
        if (!append_utf16(out, raw + mark, size - mark, layout)) {
            kp_truncate(out, start);
            return false;
        }
    }
    unify_line_ends(out, start);
    return true;
}

bool kp_append_nfc(kp_buffer *out, const char *text)
{
    size_t ascii = 0;
    while (text[ascii] && (unsigned char)text[ascii] < 0x80)
        ascii++;
    if (!text[ascii]) {
        kp_append(out, text, ascii);
        return true;
    }
    char *composed = (char *)utf8proc_NFC((const uint8_t *)text);
    if (!composed)
        return false;
    kp_append_string(out, composed);
    free(composed);
    return true;
}
