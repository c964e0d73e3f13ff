/* Holds a project's Lua to its time and memory.
 *
 * A Lua error could be caught by the script, and cannot be raised at all inside a pattern match.
 * So a script that passes a limit ends the process, through the handler of kp_on_runaway. */
#pragma once

#include "base/diag.h"
#include "base/watchdog.h"

/* One call into Lua, as a message would name it. */
typedef struct kp_script {
    const char *what; /* "the scanner" */
    kp_place place;
    const char *reading; /* a path, or NULL */
} kp_script;

typedef struct kp_limiter {
    kp_watchdog *watchdog;
    kp_script script;
    double seconds;
    uint64_t bytes;
    bool has_fixed_seconds, has_fixed_bytes; /* by the environment */
    uint64_t largest_in_call, largest_ever;  /* of the files given to Lua */
    uint64_t held, held_outside;
    struct {
        const void *block;
        size_t size; /* 0 unless a refusal stands */
        bool by_system;
    } refused;
} kp_limiter;

/* `handler` is given one error, on any thread, and must not return. */
void kp_on_runaway(void (*handler)(kp_diag *diag));

/* Fails on a bad value in the environment. */
bool kp_open_limiter(kp_limiter *limiter, kp_diag *diag);
void kp_close_limiter(kp_limiter *limiter);

/* A lua_Alloc, whose context is the limiter. */
void *kp_limited_alloc(void *context, void *block, size_t old_size, size_t size);

void kp_begin_script(kp_limiter *limiter, kp_script script);
void kp_end_script(kp_limiter *limiter);

/* The rest are for a script that is running. */

/* The project's own limits; 0 leaves one as it is. */
void kp_set_limits(kp_limiter *limiter, double seconds, uint64_t bytes);

/* Raises both limits for a file that the script is about to be given. */
void kp_allow_for_file(kp_limiter *limiter, size_t size);

/* Counts what C keeps because the script asked for something, such as a message. */
void kp_charge(kp_limiter *limiter, size_t text_size);
