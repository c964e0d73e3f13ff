#include "packager/project/limiter.h"

#include "base/text.h"

#define SECONDS_VARIABLE "KEAPACK_LUA_SECONDS"
#define MEMORY_VARIABLE "KEAPACK_LUA_MEMORY"

enum {
    DEFAULT_SECONDS = 20,
    DEFAULT_BYTES = 1000000000,
    FILE_BYTES_A_SECOND = 1000000,
    MEMORY_PER_FILE_BYTE = 32, /* dense XML grows about 25 times as Lua tables */
    RECORD_SIZE = 64,
};

static void (*runaway_handler)(kp_diag *);

void kp_on_runaway(void (*handler)(kp_diag *))
{
    runaway_handler = handler;
}

static _Noreturn void stop(const kp_script *script, const char *limit, const char *field,
                           const char *variable)
{
    kp_diag diag = {0};
    const char *during =
        script->reading ? kp_arena_format(&diag.arena, "while reading %s: ", script->reading) : "";
    kp_fail(&diag, script->place, "%s%s is past the limit of %s", during, script->what, limit);
    kp_cure(&diag, "look for a loop or a pattern that runs away; or raise `%s` in project, or %s",
            field, variable);
    if (runaway_handler)
        runaway_handler(&diag);
    abort();
}

static void stop_for_time(void *context, double seconds)
{
    const kp_limiter *limiter = context;
    kp_buffer limit = {0};
    kp_append_format(&limit, "%.*g s of processor time", seconds < 100 ? 2 : 4, seconds);
    stop(&limiter->script, limit.data, "lua_seconds", SECONDS_VARIABLE);
}

static double allowed_seconds(const kp_limiter *limiter)
{
    return limiter->seconds + (double)limiter->largest_in_call / FILE_BYTES_A_SECOND;
}

/* It never falls, since what an earlier file left behind may not have been collected yet. */
static uint64_t allowed_bytes(const kp_limiter *limiter)
{
    return limiter->bytes + limiter->largest_ever * MEMORY_PER_FILE_BYTE;
}

static _Noreturn void stop_for_memory(const kp_limiter *limiter)
{
    kp_end_watch(limiter->watchdog);
    kp_buffer limit = {0};
    kp_append_format(&limit, "%s of memory", kp_format_size(allowed_bytes(limiter)).text);
    stop(&limiter->script,
         limiter->refused.by_system ? "the memory that the system gives" : limit.data, "lua_memory",
         MEMORY_VARIABLE);
}

static bool has_room(const kp_limiter *limiter, uint64_t more)
{
    uint64_t allowed = allowed_bytes(limiter);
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
        free(block);
        return NULL;
    }
    bool is_retry = limiter->refused.size != 0;
    if (is_retry && (limiter->refused.size != size || limiter->refused.block != block))
        stop_for_memory(limiter);
    bool fits = size <= old_size || has_room(limiter, size - old_size);
    void *moved = fits ? realloc(block, size) : NULL;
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

static bool read_seconds(kp_limiter *limiter, kp_diag *diag)
{
    const char *text = getenv(SECONDS_VARIABLE);
    if (!text || !text[0])
        return true;
    char *end;
    limiter->seconds = strtod(text, &end);
    limiter->has_fixed_seconds = true;
    if (!*end && limiter->seconds > 0)
        return true;
    kp_fail(diag, KP_NOWHERE, "in " SECONDS_VARIABLE ", '%s' is not a number above 0", text);
    return kp_cure(diag, "write a number of seconds such as '60'");
}

static bool read_bytes(kp_limiter *limiter, kp_diag *diag)
{
    const char *text = getenv(MEMORY_VARIABLE);
    if (!text || !text[0])
        return true;
    const char *fault = kp_parse_size(text, &limiter->bytes);
    limiter->has_fixed_bytes = true;
    if (!fault && limiter->bytes)
        return true;
    kp_fail(diag, KP_NOWHERE, "in " MEMORY_VARIABLE ", '%s' %s", text,
            fault ? fault : "is not above 0");
    return kp_cure(diag, "write a size such as '4 GB'");
}

bool kp_open_limiter(kp_limiter *limiter, kp_diag *diag)
{
    *limiter =
        (kp_limiter){.script = {.what = "Lua"}, .seconds = DEFAULT_SECONDS, .bytes = DEFAULT_BYTES};
    if (!read_seconds(limiter, diag) || !read_bytes(limiter, diag))
        return false;
    limiter->watchdog = kp_start_watchdog(stop_for_time, limiter);
    return true;
}

void kp_close_limiter(kp_limiter *limiter)
{
    kp_stop_watchdog(limiter->watchdog);
}

void kp_begin_script(kp_limiter *limiter, kp_script script)
{
    limiter->script = script;
    limiter->largest_in_call = limiter->held_outside = 0;
    kp_watch(limiter->watchdog, allowed_seconds(limiter));
}

void kp_end_script(kp_limiter *limiter)
{
    if (limiter->refused.size)
        stop_for_memory(limiter);
    kp_end_watch(limiter->watchdog);
    limiter->script = (kp_script){.what = "Lua"};
}

void kp_set_limits(kp_limiter *limiter, double seconds, uint64_t bytes)
{
    if (seconds > 0 && !limiter->has_fixed_seconds)
        limiter->seconds = seconds;
    if (bytes && !limiter->has_fixed_bytes)
        limiter->bytes = bytes;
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
