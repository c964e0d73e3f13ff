/* Holds one Lua interpreter to its time and memory.
 *
 * A Lua error could be caught by the script, and cannot be raised at all inside a pattern match.
 * So a script that passes a limit is dropped where it stands, and its interpreter must not be used
 * again. The limiter lists all the interpreter's memory, and frees it without Lua's help. */
#pragma once

#include "base/progress.h"
#include "base/watchdog.h"

/* One call into Lua. */
typedef struct kp_script {
    const char *what; /* as a message would name it: "the scanner" */
    kp_place place;
    const char *reading; /* a path, or NULL */
    kp_progress progress;
    bool is_exempt; /* keapack's own work, whose time and memory do not count */
} kp_script;

typedef struct kp_lua_limits {
    double seconds;
    uint64_t bytes;
    bool has_fixed_seconds, has_fixed_bytes; /* by the environment */
} kp_lua_limits;

typedef struct kp_lua_block {
    _Alignas(max_align_t) struct kp_lua_block *previous;
    struct kp_lua_block *next;
} kp_lua_block;

typedef struct kp_limiter {
    kp_watchdog *watchdog;
    kp_lua_limits limits;
    kp_lua_block blocks;                    /* the head of a ring */
    uint64_t largest_in_call, largest_ever; /* of the files given to Lua */
    uint64_t held, held_outside, held_exempt;
    bool is_exempt, is_out_of_memory;
    struct {
        const void *block;
        size_t size; /* 0 unless a refusal stands */
        bool by_system;
    } refused;
} kp_limiter;

/* The defaults, or what the environment says. Fails on a bad value there. */
bool kp_read_lua_limits(kp_lua_limits *out, kp_diag *diag);

/* A limiter must not move while it is open. */
void kp_open_limiter(kp_limiter *limiter, kp_lua_limits limits);
void kp_close_limiter(kp_limiter *limiter);

/* Whether `work` ran to its end. If a limit or a cancellation stopped it, `diag` gets an error. */
bool kp_run_limited(kp_limiter *limiter, const kp_script *script, void (*work)(void *),
                    void *context, kp_diag *diag);

/* The rest are for work that is running. */

/* A lua_Alloc, whose context is the limiter. */
void *kp_limited_alloc(void *context, void *block, size_t old_size, size_t size);

/* Like realloc, for memory that does not count but is freed with the rest. Size 0 frees. */
void *kp_resize_block(kp_limiter *limiter, void *block, size_t size);

/* The project's own limits; 0 leaves one as it is. */
void kp_set_limits(kp_limiter *limiter, double seconds, uint64_t bytes);

/* Raises both limits for a file that the script is about to be given. */
void kp_allow_for_file(kp_limiter *limiter, size_t size);

/* Counts what C keeps because the script asked for something, such as a message. */
void kp_charge(kp_limiter *limiter, size_t text_size);
