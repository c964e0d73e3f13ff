/* ELF, PE, Mach-O and WebAssembly: the records, the symbols, and the chains that `why` prints. */
#include "mapparse/chain.h"
#include "mapparse/scan.h"
#include "tests/fuzz/fuzz.h"

static void read_records(const char *path, kp_ids *ids)
{
    kp_diag diag = {0};
    kp_executable executable;
    if (!fuzz_verdict(kp_executable_open(&executable, path, &diag), &diag))
        return;
    uint64_t size = executable.input.stamp.size;
    KP_EACH (slice, &executable.slices)
        REQUIRE(slice->bytes.offset <= size && slice->bytes.size <= size - slice->bytes.offset);
    KP_EACH (name, &executable.libraries)
        fuzz_touch(*name);
    KP_EACH (folder, &executable.run_paths)
        fuzz_touch(*folder);
    fuzz_verdict(kp_scan_executable(&executable, ids, &diag), &diag);
    kp_executable_close(&executable);
}

static void trace(const char *path, const kp_ids *ids, kp_arena *arena)
{
    kp_code_graph *graph = kp_open_code_graph(path);
    KP_EACH (id, ids) {
        kp_code_chain chain = kp_trace_id(graph, *id, arena);
        KP_EACH (step, &chain.steps)
            fuzz_touch(step->name), fuzz_touch(step->place.file);
    }
    kp_close_code_graph(graph);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = fuzz_write("game", data, size);
    kp_arena arena = {0};
    kp_diag diag = {0};
    kp_ids ids = {0};
    kp_strings symbols = {0};
    read_records(path, &ids);
    kp_link link = {.executables = {&path, 1}};
    fuzz_verdict(kp_find_live_symbols(&link, "FILE_", &arena, &symbols, &diag), &diag);
    if (ids.count > 0)
        trace(path, &ids, &arena);
    free(symbols.items);
    free(ids.items);
    kp_arena_free(&arena);
    return 0;
}
