/* A file for the stock scanners, followed by those that it may open. A scanner may refuse a file,
 * but never with a fault of its own Lua. */
#include "base/text.h"
#include "packager/project/interpreters.h"
#include "tests/fuzz/fuzz.h"

#include <fnmatch.h>

/* libFuzzer counts these as coverage, which lets the lines of Lua guide it. */
__attribute__((used, section("__libfuzzer_extra_counters"))) static uint8_t lines[1 << 14];

static void count_line(lua_State *state, lua_Debug *at)
{
    lua_getinfo(state, "S", at);
    lines[(kp_hash(at->source, at->srclen) + (unsigned)at->currentline) % sizeof lines] = 1;
}

static void count_lines(kp_lua *lua, void *unused)
{
    lua_sethook(lua->state, count_line, LUA_MASKLINE, 0);
}

static kp_project *project(void)
{
    static const char lua[] = "project { name = 'game' }";
    static kp_project *loaded;
    if (!loaded) {
        kp_diag diag = {0};
        fuzz_write(KP_PROJECT_FILE, lua, strlen(lua));
        loaded = kp_load_project(KP_HERE, NULL, &diag);
        REQUIRE(fuzz_verdict(loaded, &diag));
        kp_with_worker(loaded->interpreters, 0, &(kp_script){"Lua"}, count_lines, NULL, &diag);
    }
    return loaded;
}

static const char *find(void *files, const char *from, const char *written)
{
    (void)from;
    const fuzz_file *file = fuzz_find(files, written + strspn(written, "/"));
    return file ? file->name : NULL;
}

static kp_script_input input_of(const fuzz_file *file)
{
    return (kp_script_input){file->name, file->name, file->bytes, file->size, .is_scanned = true};
}

static bool open_file(void *files, const char *name, kp_script_input *out, kp_diag *diag)
{
    (void)diag;
    *out = input_of(fuzz_find(files, name));
    return true;
}

static kp_strings neighbours(void *files, const char *name)
{
    (void)name;
    return (kp_strings){&((fuzz_files *)files)->items[0].name, 1};
}

/* libFuzzer would learn the words from strstr, and put them in a name that a message quotes. */
static bool is_lua_fault(const char *cause)
{
    return !fnmatch("*attempt to *", cause, 0) || !fnmatch("*bad argument *", cause, 0);
}

static void collect_garbage(kp_lua *lua, void *unused)
{
    lua_gc(lua->state, LUA_GCCOLLECT);
}

static void scan(fuzz_files *files, kp_arena *arena)
{
    kp_script_files others = {files, find, open_file, neighbours};
    kp_script_input input = input_of(&files->items[0]);
    input.files = &others;
    kp_references references = {0};
    kp_diag diag = {0};
    bool ok = kp_run_scanner(project(), (kp_script_runner){0}, KP_STOCK_SCANNERS, &input, arena,
                             &references, &diag) == KP_SCRIPT_DONE;
    KP_EACH (message, &diag.messages)
        REQUIRE(!is_lua_fault(message->cause));
    fuzz_verdict(ok, &diag);
    free(references.items);
    /* Garbage looks like a leak, and each search for one is slow. */
    kp_with_worker(project()->interpreters, 0, &(kp_script){"Lua"}, collect_garbage, NULL, &diag);
    kp_diag_free(&diag);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kp_arena arena = {0};
    fuzz_files files = fuzz_split(data, size, &arena);
    if (files.count > 0)
        scan(&files, &arena);
    kp_arena_free(&arena);
    return 0;
}
