/* Taking a line of a map apart. */
#pragma once

#include "base/search.h"
#include "mapparse/lines.h"

#include <string.h>

static inline size_t kp_span_size(kp_span span)
{
    return (size_t)(span.end - span.start);
}

static inline bool kp_span_starts(kp_span span, const char *text)
{
    size_t size = strlen(text);
    return kp_span_size(span) >= size && memcmp(span.start, text, size) == 0;
}

static inline bool kp_span_is(kp_span span, const char *text)
{
    return kp_span_size(span) == strlen(text) && kp_span_starts(span, text);
}

static inline bool kp_span_ends(kp_span span, const char *text)
{
    size_t size = strlen(text);
    return kp_span_size(span) >= size && memcmp(span.end - size, text, size) == 0;
}

/* Removes `text` from the start, if it is there. */
static inline bool kp_span_skip(kp_span *span, const char *text)
{
    bool found = kp_span_starts(*span, text);
    if (found)
        span->start += strlen(text);
    return found;
}

/* What follows the last `separator`, or all of it if there is none. */
static inline kp_span kp_span_after_last(kp_span span, char separator)
{
    const char *found = kp_find_last_byte(span.start, kp_span_size(span), separator);
    return (kp_span){found ? found + 1 : span.start, span.end};
}

/* Removes the next run of characters other than blanks from `rest`. Empty at the end. */
kp_span kp_take_field(kp_span *rest);

/* Whether it is hexadecimal digits, with or without 0x. */
bool kp_is_number(kp_span field);

/* Whether the line's fields are exactly the blank-separated `words`. */
bool kp_fields_are(kp_span line, const char *words);
