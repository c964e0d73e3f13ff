/* Patterns over asset names. They ignore ASCII case and take `\` for `/`.
 *
 * One star and {capture} (not empty, shortest first) stay inside a folder. Two stars cross
 * folders; followed by a slash they also match no folder at all. {*}, {{} and {!} stand for the
 * character between the braces. {10..40} is a whole number in that range. */
#pragma once

#include "base/buffer.h"
#include "base/diag.h"
#include "base/text.h"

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

/* Indexes see a name as KP_NAME_START, then each of its bytes and its NUL folded in this way. */
enum { KP_NAME_START = '/', KP_NAME_END = 0xff };

static inline unsigned char kp_fold_name_byte(char c)
{
    return !c ? KP_NAME_END : c == '\\' ? '/' : (unsigned char)kp_lower(c);
}

/* Replaces `text` by a stretch that every match holds, in that form. It may be empty. False once
 * `part`, which counts from 0, is past the last. */
bool kp_glob_part(const kp_glob *glob, size_t part, kp_buffer *text);
