/* Errors and warnings, collected for the command layer to print.
 *
 * A function that can fail takes a kp_diag, adds at least one error and returns false:
 *
 *     kp_fail(diag, place, "unknown field '%s'", name);
 *     return kp_cure(diag, "did you mean '%s'?", near);
 *
 * A zeroed kp_diag is empty. It is not thread-safe: give each thread one and merge them. */
#pragma once

#include "base/arena.h"

typedef struct kp_place {
    const char *file; /* NULL when no file is at fault */
    uint32_t line;    /* from 1; 0 for the whole file */
} kp_place;

#define KP_NOWHERE ((kp_place){0})
#define KP_IN(path) ((kp_place){.file = (path)})
#define KP_AT(path, number) ((kp_place){.file = (path), .line = (uint32_t)(number)})

typedef struct kp_message {
    bool is_error;
    kp_place place;
    const char *cause;
    kp_strings details; /* a line each, such as the links of a chain */
    const char *cure;   /* may be NULL */
} kp_message;

typedef struct kp_diag {
    kp_arena arena;
    KP_ARRAY(kp_message) messages;
    size_t errors, warnings;
} kp_diag;

void kp_add_message(kp_diag *diag, bool is_error, kp_place place, const char *format, ...)
    KP_PRINTF(4, 5);
void kp_set_cure(kp_diag *diag, const char *format, ...) KP_PRINTF(2, 3);

/* Macros, so that compilers and analysers can see the `false`. */
static inline bool kp_failed(void)
{
    return false;
}
#define kp_fail(diag, ...) (kp_add_message(diag, true, __VA_ARGS__), kp_failed())
#define kp_warn(diag, ...) kp_add_message(diag, false, __VA_ARGS__)

/* These two add to the newest message. */
#define kp_cure(diag, ...) (kp_set_cure(diag, __VA_ARGS__), kp_failed())
void kp_detail(kp_diag *diag, const char *format, ...) KP_PRINTF(2, 3);

/* "PATH: cannot ACTION: what errno says", with the usual cure where there is one. */
void kp_add_system_error(kp_diag *diag, const char *path, const char *action);
#define kp_fail_errno(diag, path, action) (kp_add_system_error(diag, path, action), kp_failed())

/* Whether to go on: there is no error. Where it `is_strict`, a warning first becomes one. */
bool kp_is_all_clear(kp_diag *diag, bool is_strict);

/* Adds every message of `from` to the end of `into`. */
void kp_diag_copy(kp_diag *into, const kp_diag *from);

/* Moves every message of `from` to the end of `into`. */
void kp_diag_merge(kp_diag *into, kp_diag *from);

/* Leaves it empty and ready. */
void kp_diag_free(kp_diag *diag);
