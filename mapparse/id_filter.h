/* Telling the names of IDs from all the other symbols and sections of a program. */
#pragma once

#include "mapparse/fields.h"

typedef struct kp_id_filter {
    kp_strings prefixes; /* borrowed */
    bool may_start[256]; /* rejects most names at their first byte */
} kp_id_filter;

kp_id_filter kp_id_filter_for(kp_strings prefixes);

/* Whether `*name` is a C identifier with one of the prefixes. If so, it loses any suffix that the
 * compiler added, such as ".lto_priv.0". */
bool kp_match_symbol(const kp_id_filter *filter, kp_span *name);

/* Whether the target puts an underscore before each C name. */
typedef enum kp_underscore { KP_NO_UNDERSCORE, KP_UNDERSCORE } kp_underscore;

/* The same for a name as such a target spells it. It loses the underscore too. */
static inline bool kp_match_decorated(const kp_id_filter *filter, kp_underscore underscore,
                                      kp_span *name)
{
    kp_span bare = *name;
    if ((underscore == KP_UNDERSCORE && !kp_span_skip(&bare, "_")) ||
        !kp_match_symbol(filter, &bare))
        return false;
    *name = bare;
    return true;
}

/* The same for a variable's own section: ".rodata.FILE_A" becomes "FILE_A". */
bool kp_match_section(const kp_id_filter *filter, kp_span *name);
