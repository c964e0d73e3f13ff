#include "base/text.h"

static const char *skip_blanks(const char *text)
{
    for (;;) {
        if (*text == ' ' || *text == '\t')
            text++;
        else if (kp_starts_with(text, "\u00a0"))
            text += strlen("\u00a0");
        else
            return text;
    }
}

/* 0 for none that is known. A lone letter is none: tools disagree on what "4G" means. */
static uint64_t unit_of(const char *text, size_t length)
{
    static const char prefixes[] = "kmgt";
    static const char *const plain[] = {"", "b", "byte", "bytes"};
    for (size_t i = 0; i < KP_COUNT(plain); i++)
        if (strlen(plain[i]) == length && kp_compare_folded(text, plain[i], length) == 0)
            return 1;
    const char *prefix = strchr(prefixes, kp_lower(text[0]));
    bool is_binary = length == 3 && kp_lower(text[1]) == 'i';
    if (!prefix || (length != 2 && !is_binary) || kp_lower(text[length - 1]) != 'b')
        return 0;
    uint64_t unit = 1;
    for (const char *step = prefixes; step <= prefix; step++)
        unit *= is_binary ? 1024 : 1000;
    return unit;
}

const char *kp_parse_size(const char *text, uint64_t *bytes)
{
    static const char digits[] = "0123456789";
    const char *whole = skip_blanks(text), *fraction = whole + strspn(whole, digits);
    size_t whole_digits = (size_t)(fraction - whole);
    fraction += *fraction == '.';
    size_t fraction_digits = strspn(fraction, digits);
    if (!whole_digits && !fraction_digits)
        return "does not start with a number";
    const char *name = skip_blanks(fraction + fraction_digits);
    if (*name == ',')
        return "has a comma, which could part thousands or decimals";
    size_t length = strcspn(name, " \t");
    uint64_t unit = *skip_blanks(name + length) ? 0 : unit_of(name, length), part = 0;
    if (!unit)
        return "has no known unit: B, kB, MB, GB, TB, KiB, MiB, GiB or TiB";
    if (unit == 1 && fraction_digits)
        return "has a fraction but no unit";
    for (size_t i = fraction_digits; i > 0; i--)
        part = (part + (uint64_t)(fraction[i - 1] - '0') * unit) / 10;
    *bytes = 0;
    for (size_t i = 0; i < whole_digits; i++) {
        if (*bytes > INT64_MAX / 100)
            return "is too large";
        *bytes = *bytes * 10 + (uint64_t)(whole[i] - '0') * unit;
    }
    *bytes += part;
    return NULL;
}
