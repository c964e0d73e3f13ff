#include "mapparse/lines.h"

#include <string.h>

/* The buffer holds a block, and the unfinished line of the one before. */
enum { BLOCK = 128 * 1024, ENCODING_SAMPLE = 512 };

static kp_line_encoding encoding_of(const char *bytes, size_t size, size_t *mark)
{
    *mark = 2;
    if (size >= 2 && memcmp(bytes, "\xff\xfe", 2) == 0)
        return KP_UTF16_LITTLE;
    if (size >= 2 && memcmp(bytes, "\xfe\xff", 2) == 0)
        return KP_UTF16_BIG;
    *mark = size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;

    /* Unmarked UTF-16 has a zero at nearly every other byte. */
    size_t zeros[2] = {0}, sample = size < ENCODING_SAMPLE ? size : ENCODING_SAMPLE;
    for (size_t i = 0; i < sample; i++)
        zeros[i % 2] += bytes[i] == 0;
    if (*mark || zeros[0] + zeros[1] <= sample / 4)
        return KP_BYTES;
    return zeros[1] > zeros[0] ? KP_UTF16_LITTLE : KP_UTF16_BIG;
}

/* In place. Returns the new size. */
static size_t narrow(char *bytes, size_t size, kp_line_encoding encoding)
{
    if (encoding == KP_BYTES)
        return size;
    size_t low = encoding == KP_UTF16_BIG;
    for (size_t i = 0; i < size / 2; i++)
        bytes[i] = (char)(bytes[2 * i + 1 - low] == 0 ? bytes[2 * i + low] : '?');
    return size / 2;
}

static bool read_block(kp_lines *lines, char *block, size_t *size, kp_diag *diag)
{
    lines->failed = !kp_input_read(&lines->input, block, BLOCK, size, diag);
    lines->exhausted = *size < BLOCK;
    return !lines->failed;
}

bool kp_lines_open(kp_lines *lines, const char *path, kp_diag *diag)
{
    *lines = (kp_lines){0};
    if (!kp_input_open_stream(&lines->input, path, diag))
        return false;
    lines->buffer = kp_alloc(2, BLOCK);
    size_t size, mark;
    if (!read_block(lines, lines->buffer, &size, diag)) {
        kp_lines_close(lines);
        return false;
    }
    lines->encoding = encoding_of(lines->buffer, size, &mark);
    lines->next = mark;
    lines->filled = mark + narrow(lines->buffer + mark, size - mark, lines->encoding);
    return true;
}

static bool refill(kp_lines *lines, kp_diag *diag)
{
    size_t kept = lines->filled - lines->next, size;
    memmove(lines->buffer, lines->buffer + lines->next, kept);
    if (!read_block(lines, lines->buffer + kept, &size, diag))
        return false;
    lines->next = 0;
    lines->filled = kept + narrow(lines->buffer + kept, size, lines->encoding);
    return true;
}

bool kp_next_line(kp_lines *lines, kp_span *line, kp_diag *diag)
{
    bool too_long = false;
    const char *end;
    while (!(end = memchr(lines->buffer + lines->next, '\n', lines->filled - lines->next)) &&
           !lines->exhausted) {
        if (lines->filled - lines->next > BLOCK) {
            too_long = true;
            lines->next = lines->filled;
        }
        if (!refill(lines, diag))
            return false;
    }
    const char *start = lines->buffer + lines->next;
    if (end) {
        lines->next = (size_t)(end - lines->buffer) + 1;
    } else if (lines->next < lines->filled) {
        end = lines->buffer + lines->filled;
        lines->next = lines->filled;
    } else {
        return false;
    }
    while (end > start && (end[-1] == '\r' || end[-1] == ' ' || end[-1] == '\t'))
        end--;
    *line = (kp_span){start, too_long ? start : end};
    return true;
}

void kp_lines_close(kp_lines *lines)
{
    kp_input_close(&lines->input);
    free(lines->buffer);
    lines->buffer = NULL;
}
