#include "base/text.h"

#include <stdio.h>
#include <utf8proc.h>

enum { LONGEST_WORD = 255, MOST_SLIPS = 3 };

int kp_compare_folded(const char *a, const char *b, size_t limit)
{
    for (size_t i = 0; i < limit; i++) {
        if (a[i] == b[i] && a[i])
            continue;
        int difference = (unsigned char)kp_lower(a[i]) - (unsigned char)kp_lower(b[i]);
        if (difference || !a[i])
            return difference;
    }
    return 0;
}

bool kp_equal_folded(const char *a, const char *b)
{
    return kp_equal(a, b) || kp_compare_folded(a, b, SIZE_MAX) == 0;
}

bool kp_ends_with_folded(const char *text, const char *suffix)
{
    size_t length = strlen(text), wanted = strlen(suffix);
    return length >= wanted && kp_equal_folded(text + length - wanted, suffix);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edits from `a` to `b`, a swap of neighbours counting as one. Gives up above `limit`. */
static size_t count_slips(const char *a, size_t a_length, const char *b, size_t b_length,
                          size_t limit)
{
    size_t rows[3][LONGEST_WORD + MOST_SLIPS + 1];
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i - 1) % 3], *two_above = rows[(i + 1) % 3];
        size_t lowest = row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            char x = kp_lower(a[i - 1]), y = kp_lower(b[j - 1]);
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + (x != y));
            if (i > 1 && j > 1 && x == kp_lower(b[j - 2]) && y == kp_lower(a[i - 2]))
                row[j] = least(row[j], two_above[j - 2] + 1);
            lowest = least(lowest, row[j]);
        }
        if (lowest > limit)
            return lowest;
    }
    return rows[a_length % 3][b_length];
}

void kp_consider(kp_spelling *spelling, const char *candidate)
{
    size_t length = strlen(spelling->word), other = strlen(candidate);
    size_t limit = least(1 + length / 5, MOST_SLIPS);
    if (length > LONGEST_WORD || length > other + limit || other > length + limit)
        return;
    size_t distance = count_slips(spelling->word, length, candidate, other, limit);
    if (distance <= limit && (!spelling->best || distance < spelling->distance)) {
        spelling->best = candidate;
        spelling->distance = distance;
    }
}

void kp_append_printable(kp_buffer *out, const char *text)
{
    for (const char *end = text + strlen(text); text < end;) {
        utf8proc_int32_t point;
        utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)text, end - text, &point);
        if (length < 1 || point < 0x20 || (point >= 0x7f && point < 0xa0)) {
            kp_append_format(out, "\\x%02x", (unsigned char)*text++);
        } else {
            kp_append(out, text, (size_t)length);
            text += length;
        }
    }
}

kp_size_text kp_format_size(uint64_t bytes)
{
    static const char units[] = "kMGTPE";
    kp_size_text out;
    double amount = (double)bytes / 1000;
    size_t unit = 0;
    for (; amount >= 999.95; unit++)
        amount /= 1000;
    if (bytes < 1000)
        snprintf(out.text, sizeof out.text, "%u B", (unsigned)bytes);
    else
        snprintf(out.text, sizeof out.text, "%.1f %cB", amount, units[unit]);
    return out;
}

static bool needs_quotes(const char *word)
{
    for (const char *c = word; *c; c++)
        if (!kp_is_alphanumeric(*c) && !strchr("_-+=,./:@%", *c))
            return true;
    return !word[0];
}

void kp_append_shell_word(kp_buffer *out, const char *word)
{
    if (!needs_quotes(word)) {
        kp_append_string(out, word);
        return;
    }
    kp_append_char(out, '\'');
    for (; *word; word++) {
        if (*word == '\'')
            kp_append_string(out, "'\\''");
        else
            kp_append_char(out, *word);
    }
    kp_append_char(out, '\'');
}
