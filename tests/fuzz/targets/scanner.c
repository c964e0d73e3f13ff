/* A file for the stock scanners, followed by those that it may open. A scanner may refuse a file,
 * but never with a fault of its own Lua. */
#include "base/text.h"
#include "packager/project/project.h"
#include "tests/fuzz/fuzz.h"

static kp_project *project(void)
{
    static const char lua[] = "project { name = 'game' }";
    static kp_project *loaded;
    if (!loaded) {
        kp_diag diag = {0};
        fuzz_write(KP_PROJECT_FILE, lua, strlen(lua));
        loaded = kp_load_project(NULL, &diag);
        REQUIRE(fuzz_verdict(loaded, &diag));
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

static void scan(fuzz_files *files, kp_arena *arena)
{
    kp_script_files others = {files, find, open_file, neighbours};
    kp_script_input input = input_of(&files->items[0]);
    input.files = &others;
    kp_references references = {0};
    kp_diag diag = {0};
    bool ok = kp_run_scanner(project(), KP_STOCK_SCANNERS, &input, arena, &references, &diag);
    KP_EACH (message, &diag.messages)
        REQUIRE(!strstr(message->cause, "attempt to ") && !strstr(message->cause, "bad argument"));
    fuzz_verdict(ok, &diag);
    free(references.items);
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
