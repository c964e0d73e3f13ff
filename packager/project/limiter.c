#include "packager/project/limiter.h"

#include "base/text.h"

#include <math.h>

#define SECONDS_VARIABLE "KEAPACK_LUA_SECONDS"
#define MEMORY_VARIABLE "KEAPACK_LUA_MEMORY"

enum {
    DEFAULT_SECONDS = 20,
    DEFAULT_BYTES = 1000000000,
    FILE_BYTES_A_SECOND = 1000000,
    MEMORY_PER_FILE_BYTE = 32, /* dense XML grows about 25 times as Lua tables */
    RECORD_SIZE = 64,
};

static double allowed_seconds(const kp_limiter *limiter)
{
    if (limiter->is_exempt)
        return INFINITY;
    return limiter->limits.seconds + (double)limiter->largest_in_call / FILE_BYTES_A_SECOND;
}

/* It never falls, since what an earlier file left behind may not have been collected yet. */
static uint64_t allowed_bytes(const kp_limiter *limiter)
{
    return limiter->limits.bytes + limiter->largest_ever * MEMORY_PER_FILE_BYTE;
}

static _Noreturn void stop_for_memory(kp_limiter *limiter)
{
    limiter->is_out_of_memory = true;
    kp_abandon_work(limiter->watchdog);
}

static void link_block(kp_lua_block *ring, kp_lua_block *block)
{
    *block = (kp_lua_block){ring, ring->next};
    ring->next->previous = block;
    ring->next = block;
}

static void *resize(kp_lua_block *ring, kp_lua_block *block, size_t size)
{
    if (block) {
        block->previous->next = block->next;
        block->next->previous = block->previous;
    }
    if (!size) {
        free(block);
        return NULL;
    }
    kp_lua_block *moved = size < PTRDIFF_MAX ? realloc(block, sizeof *block + size) : NULL;
    if (moved || block)
        link_block(ring, moved ? moved : block);
    return moved ? moved + 1 : NULL;
}

void *kp_resize_block(kp_limiter *limiter, void *block, size_t size)
{
    bool was_interruptible = kp_set_interruptible(limiter->watchdog, false);
    void *moved = resize(&limiter->blocks, block ? (kp_lua_block *)block - 1 : NULL, size);
    kp_set_interruptible(limiter->watchdog, was_interruptible);
    return moved;
}

static bool has_room(const kp_limiter *limiter, uint64_t more)
{
    if (limiter->is_exempt)
        return true;
    uint64_t allowed = allowed_bytes(limiter) + limiter->held_exempt;
    return more <= allowed && limiter->held + limiter->held_outside <= allowed - more;
}

/* After a refusal Lua collects its garbage and asks once more. Anything else means that it has
 * raised an error, which the script might catch and so lose references. */
void *kp_limited_alloc(void *context, void *block, size_t old_size, size_t size)
{
    kp_limiter *limiter = context;
    old_size = block ? old_size : 0;
    if (!size) {
        limiter->held -= old_size;
        return block ? kp_resize_block(limiter, block, 0) : NULL;
    }
    bool is_retry = limiter->refused.size != 0;
    if (is_retry && (limiter->refused.size != size || limiter->refused.block != block))
        stop_for_memory(limiter);
    bool fits = size <= old_size || has_room(limiter, size - old_size);
    void *moved = fits ? kp_resize_block(limiter, block, size) : NULL;
    if (moved) {
        limiter->held = limiter->held - old_size + size;
        limiter->refused.size = 0;
        return moved;
    }
    limiter->refused.block = block;
    limiter->refused.size = size;
    limiter->refused.by_system = fits;
    if (is_retry)
        stop_for_memory(limiter);
    return NULL;
}

static bool read_seconds(kp_lua_limits *limits, kp_diag *diag)
{
    const char *text = getenv(SECONDS_VARIABLE);
    if (!text || !text[0])
        return true;
    char *end;
    limits->seconds = strtod(text, &end);
    limits->has_fixed_seconds = true;
    if (!*end && limits->seconds > 0)
        return true;
    kp_fail(diag, KP_NOWHERE, "in " SECONDS_VARIABLE ", '%s' is not a number above 0", text);
    return kp_cure(diag, "write a number of seconds such as '60'");
}

static bool read_bytes(kp_lua_limits *limits, kp_diag *diag)
{
    const char *text = getenv(MEMORY_VARIABLE);
    if (!text || !text[0])
        return true;
    const char *fault = kp_parse_size(text, &limits->bytes);
    limits->has_fixed_bytes = true;
    if (!fault && limits->bytes)
        return true;
    kp_fail(diag, KP_NOWHERE, "in " MEMORY_VARIABLE ", '%s' %s", text,
            fault ? fault : "is not above 0");
    return kp_cure(diag, "write a size such as '4 GB'");
}

bool kp_read_lua_limits(kp_lua_limits *out, kp_diag *diag)
{
    *out = (kp_lua_limits){DEFAULT_SECONDS, DEFAULT_BYTES};
    return read_seconds(out, diag) && read_bytes(out, diag);
}

void kp_open_limiter(kp_limiter *limiter, kp_lua_limits limits)
{
    *limiter = (kp_limiter){kp_start_watchdog(), limits, {&limiter->blocks, &limiter->blocks}};
}

void kp_close_limiter(kp_limiter *limiter)
{
    kp_stop_watchdog(limiter->watchdog);
    for (kp_lua_block *block = limiter->blocks.next, *next; block != &limiter->blocks;
         block = next) {
        next = block->next;
        free(block);
    }
}

static void report_limit(const kp_script *script, const char *limit, const char *field,
                         const char *variable, kp_diag *diag)
{
    const char *during =
        script->reading ? kp_arena_format(&diag->arena, "while reading %s: ", script->reading) : "";
    kp_fail(diag, script->place, "%s%s is past the limit of %s", during, script->what, limit);
    kp_cure(diag, "look for a loop or a pattern that runs away; or raise `%s` in project, or %s",
            field, variable);
}

static void report_time(const kp_limiter *limiter, const kp_script *script, kp_diag *diag)
{
    double seconds = allowed_seconds(limiter);
    const char *limit =
        kp_arena_format(&diag->arena, "%.*g s of processor time", seconds < 100 ? 2 : 4, seconds);
    report_limit(script, limit, "lua_seconds", SECONDS_VARIABLE, diag);
}

static void report_memory(const kp_limiter *limiter, const kp_script *script, kp_diag *diag)
{
    const char *limit = limiter->refused.by_system
                            ? "the memory that the system gives"
                            : kp_arena_format(&diag->arena, "%s of memory",
                                              kp_format_size(allowed_bytes(limiter)).text);
    report_limit(script, limit, "lua_memory", MEMORY_VARIABLE, diag);
}

bool kp_run_limited(kp_limiter *limiter, const kp_script *script, void (*work)(void *),
                    void *context, kp_diag *diag)
{
    uint64_t held = limiter->held;
    limiter->is_exempt = script->is_exempt;
    limiter->largest_in_call = limiter->held_outside = 0;
    kp_ending ending = kp_run_watched(limiter->watchdog, allowed_seconds(limiter),
                                      script->progress.cancelled, work, context);
    if (script->is_exempt && limiter->held > held)
        limiter->held_exempt += limiter->held - held;
    bool is_out_of_memory = limiter->is_out_of_memory || limiter->refused.size;
    if (ending == KP_CANCELLED)
        kp_fail(diag, KP_NOWHERE, "the request was cancelled");
    else if (is_out_of_memory)
        report_memory(limiter, script, diag);
    else if (ending == KP_OUT_OF_TIME)
        report_time(limiter, script, diag);
    return ending == KP_FINISHED && !is_out_of_memory;
}

void kp_set_limits(kp_limiter *limiter, double seconds, uint64_t bytes)
{
    kp_lua_limits *limits = &limiter->limits;
    if (seconds > 0 && !limits->has_fixed_seconds)
        limits->seconds = seconds;
    if (bytes && !limits->has_fixed_bytes)
        limits->bytes = bytes;
    kp_allow(limiter->watchdog, allowed_seconds(limiter));
}

/* The largest and not the sum, or a loop that opens a file would earn its own keep. */
void kp_allow_for_file(kp_limiter *limiter, size_t size)
{
    if (size > limiter->largest_ever)
        limiter->largest_ever = size;
    if (size > limiter->largest_in_call) {
        limiter->largest_in_call = size;
        kp_allow(limiter->watchdog, allowed_seconds(limiter));
    }
}

void kp_charge(kp_limiter *limiter, size_t text_size)
{
    limiter->held_outside += text_size + RECORD_SIZE;
    if (limiter->held_outside > allowed_bytes(limiter))
        stop_for_memory(limiter);
}
