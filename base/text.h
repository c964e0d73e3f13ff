/* Comparing, spelling and showing strings. Nothing here depends on the locale. */
#pragma once

#include "base/buffer.h"

#include <string.h>

static inline char kp_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline char kp_upper(char c)
{
    return (char)(c >= 'a' && c <= 'z' ? c - ('a' - 'A') : c);
}

static inline bool kp_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool kp_is_alphanumeric(char c)
{
    return kp_is_digit(c) || (kp_lower(c) >= 'a' && kp_lower(c) <= 'z');
}

static inline bool kp_equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

/* Either may be NULL, which equals only NULL. */
static inline bool kp_equal_or_null(const char *a, const char *b)
{
    return a && b ? kp_equal(a, b) : a == b;
}

static inline bool kp_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* These ignore ASCII case. The comparison looks at no more than `limit` bytes. */
int kp_compare_folded(const char *a, const char *b, size_t limit);
bool kp_equal_folded(const char *a, const char *b);
bool kp_ends_with_folded(const char *text, const char *suffix);

/* Finds the likeliest intended spelling of `word`:
 *
 *     kp_spelling near = {.word = typed};
 *     for (...) kp_consider(&near, candidate);
 *     if (near.best) ... */
typedef struct kp_spelling {
    const char *word;
    const char *best; /* NULL while nothing is close enough; the first of equals wins */
    size_t distance;
} kp_spelling;

void kp_consider(kp_spelling *spelling, const char *candidate);

/* Appends `text` with control characters and broken UTF-8 as \xNN, so that it is safe on a
 * terminal and stays on one line. */
void kp_append_printable(kp_buffer *out, const char *text);

/* Appends `word`, in quotes if a POSIX shell would not take it as it is. */
void kp_append_shell_word(kp_buffer *out, const char *word);

/* "512 B", "1.5 kB", "4.7 GB": powers of 1,000. */
typedef struct kp_size_text {
    char text[16];
} kp_size_text;

kp_size_text kp_format_size(uint64_t bytes);

/* Reads a size as people write one: "700", "4.7 GB", "650MiB". Returns NULL, or else what is
 * wrong with it, as words that follow the text: "is too large". */
const char *kp_parse_size(const char *text, uint64_t *bytes);

/* "s" unless `count` is 1. */
static inline const char *kp_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}
