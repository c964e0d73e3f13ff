#include "mapparse/fields.h"

#include "base/text.h"

kp_span kp_take_field(kp_span *rest)
{
    /* Rows are mostly padding, so it is worth skipping it in strides. */
    while (kp_span_starts(*rest, "        "))
        rest->start += 8;
    while (rest->start < rest->end && *rest->start == ' ')
        rest->start++;
    const char *blank = memchr(rest->start, ' ', kp_span_size(*rest));
    kp_span field = {rest->start, blank ? blank : rest->end};
    rest->start = field.end;
    return field;
}

bool kp_is_number(kp_span field)
{
    if (kp_span_starts(field, "0x"))
        field.start += 2;
    for (const char *c = field.start; c < field.end; c++)
        if (!kp_is_digit(*c) && (kp_lower(*c) < 'a' || kp_lower(*c) > 'f'))
            return false;
    return field.start < field.end;
}

bool kp_fields_are(kp_span line, const char *words)
{
    kp_span wanted = {words, words + strlen(words)};
    for (;;) {
        kp_span word = kp_take_field(&wanted), field = kp_take_field(&line);
        size_t size = kp_span_size(word);
        if (kp_span_size(field) != size || memcmp(field.start, word.start, size) != 0)
            return false;
        if (size == 0)
            return true;
    }
}
