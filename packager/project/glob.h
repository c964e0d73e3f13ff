/* Patterns over asset names. They ignore ASCII case and take `\` for `/`.
 *
 * One star and {capture} (not empty, shortest first) stay inside a folder. Two stars cross
 * folders; followed by a slash they also match no folder at all. {*}, {{} and {!} stand for the
 * character between the braces. {10..40} is a whole number in that range. */
#pragma once

#include "base/diag.h"

enum { KP_MOST_CAPTURES = 16 };

typedef struct kp_glob {
    const char *pattern;
    const char *prefix; /* every match starts with it, but for case */
    bool is_literal;    /* the prefix is the whole pattern */
    const char *captures[KP_MOST_CAPTURES];
    size_t capture_count;
    const struct kp_glob_step *steps;
    size_t step_count;
} kp_glob;

typedef struct kp_span {
    uint32_t start, length;
} kp_span;

/* NULL, with an error at `place`, for a malformed pattern. */
const kp_glob *kp_compile_glob(kp_arena *arena, const char *pattern, kp_place place, kp_diag *diag);

/* `captures`, unless NULL, receives the part of `name` that each capture took. Thread-safe. */
bool kp_glob_matches(const kp_glob *glob, const char *name, kp_span *captures);
