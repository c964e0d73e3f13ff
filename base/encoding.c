#include "base/encoding.h"

#include <iconv.h>
#include <string.h>
#include <utf8proc.h>

typedef enum unit_layout { BYTES, UTF16_LITTLE, UTF16_BIG } unit_layout;

bool kp_is_utf8(const char *bytes, size_t size)
{
    for (size_t at = 0; at < size;) {
        utf8proc_int32_t point;
        utf8proc_ssize_t length = 1;
        if ((unsigned char)bytes[at] >= 0x80)
            length = utf8proc_iterate((const uint8_t *)bytes + at, (ssize_t)(size - at), &point);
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
    size_t high = layout == UTF16_LITTLE;
    for (size_t at = 0; at + 1 < size; at += 2)
        if (is_binary_unit((unsigned)bytes[at + high] << 8 | bytes[at + !high]))
            return false;
    return true;
}

bool kp_looks_like_text(const void *bytes, size_t size)
{
    size = size < KP_TEXT_SAMPLE ? size : KP_TEXT_SAMPLE;
    return has_only_text(bytes, size, guess_layout(bytes, size));
}

static bool convert(kp_buffer *out, const char *encoding, const char *bytes, size_t size)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    size_t start = out->size, room = size * 3;
    char *to = kp_extend(out, room);
    union {
        const char *given;
        char *for_iconv; /* which only reads it */
    } from = {bytes};
    bool converted = iconv(converter, &from.for_iconv, &size, &to, &room) != (size_t)-1;
    iconv_close(converter);
    kp_truncate(out, converted ? out->size - room : start);
    return converted;
}

/* Judged a line at a time, since files edited on several machines mix the two encodings. */
static void append_mixed_lines(kp_buffer *out, const char *bytes, size_t size)
{
    while (size) {
        const char *newline = memchr(bytes, '\n', size);
        size_t length = newline ? (size_t)(newline - bytes) + 1 : size;
        if (kp_is_utf8(bytes, length))
            kp_append(out, bytes, length);
        else if (!convert(out, "WINDOWS-1252", bytes, length))
            convert(out, "ISO-8859-1", bytes, length);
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
        const char *encoding = layout == UTF16_BIG ? "UTF-16BE" : "UTF-16LE";
        if (!convert(out, encoding, bytes + mark, size - mark))
            return false;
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
