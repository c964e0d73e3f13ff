#include "mapparse/chain.h"

#include "mapparse/code_lines.h"
#include "mapparse/code_names.h"
#include "mapparse/code_relocations.h"
#include "mapparse/code_search.h"
#include "mapparse/executable.h"

#include <elfutils/libdwelf.h>
#include <string.h>

struct kp_code_graph {
    kp_arena arena;
    const char *module;
    const char *obstacle; /* why there can be no whole chain, or NULL */
    kp_executable file;   /* the module, or its copy with debug information */
    bool is_open;
    kp_code_paths paths;
    kp_code_lines *lines;
};

static const char *advice_for_format(const kp_input *input, kp_diag *diag)
{
    char magic[4] = "";
    kp_input_read_at(input, 0, magic, sizeof magic, diag);
    if (memcmp(magic, "MZ", 2) == 0)
        return "to see what uses it, link with /VERBOSE (link.exe) or -Wl,--cref (MinGW)";
    if (memcmp(magic, "\0asm", 4) == 0)
        return "to see which files use it, link with -Wl,--trace-symbol= and the ID's name";
    if (memcmp(magic + 1, "\xfa\xed\xfe", 3) == 0 || memcmp(magic, "\xca\xfe\xba", 3) == 0)
        return "to see what uses it, link with -Wl,-why_live,_ and the ID's name";
    return "only an ELF file can show what uses it";
}

static bool same_build(Elf *a, Elf *b)
{
    const void *left, *right;
    ptrdiff_t size = dwelf_elf_gnu_build_id(a, &left);
    return size > 0 && dwelf_elf_gnu_build_id(b, &right) == size &&
           memcmp(left, right, (size_t)size) == 0;
}

/* Switches to MODULE.debug if that is from the same link. Returns what is still missing. */
static const char *try_debug_copy(kp_code_graph *graph, kp_diag *diag)
{
    const char *advice = "to see what uses it, compile with -g and link with -Wl,--emit-relocs, "
                         "without -s and not with gold or mold";
    const char *path = kp_arena_format(&graph->arena, "%s.debug", graph->module);
    kp_executable copy;
    if (!kp_executable_open(&copy, path, diag))
        return advice;
    if (!copy.elf || !same_build(graph->file.elf, copy.elf)) {
        kp_executable_close(&copy);
        return kp_arena_format(&graph->arena,
                               "%s does not share its build ID: link both again, with "
                               "-Wl,--build-id,--emit-relocs",
                               path);
    }
    kp_executable_close(&graph->file);
    graph->file = copy;
    return kp_has_link_relocations(copy.elf) ? NULL : advice;
}

static const char *read_module(kp_code_graph *graph, kp_diag *diag)
{
    graph->is_open = kp_executable_open(&graph->file, graph->module, diag);
    if (!graph->is_open)
        return "that file cannot be read now";
    if (!graph->file.elf)
        return advice_for_format(&graph->file.input, diag);
    if (!kp_knows_processor(graph->file.elf))
        return "keapack follows only x86-64 and AArch64 code; to see which files use the ID, "
               "link with -Wl,--cref";
    const char *obstacle =
        kp_has_link_relocations(graph->file.elf) ? NULL : try_debug_copy(graph, diag);
    kp_search_code(graph->file.elf, &graph->paths);
    graph->lines = kp_open_code_lines(graph->file.elf);
    return obstacle;
}

kp_code_graph *kp_open_code_graph(const char *executable)
{
    kp_code_graph *graph = kp_alloc(1, sizeof *graph);
    kp_diag ignored = {0};
    graph->module = kp_arena_string(&graph->arena, executable);
    graph->obstacle = read_module(graph, &ignored);
    kp_diag_free(&ignored);
    return graph;
}

void kp_close_code_graph(kp_code_graph *graph)
{
    kp_close_code_lines(graph->lines);
    kp_free_code_paths(&graph->paths);
    if (graph->is_open)
        kp_executable_close(&graph->file);
    kp_arena_free(&graph->arena);
    free(graph);
}

/* Returns false if debug information was missing for all the code in the chain. */
static bool add_steps(kp_code_graph *graph, uint32_t id, kp_code_chain *chain, kp_arena *arena)
{
    const kp_code_paths *paths = &graph->paths;
    kp_indices path = {0};
    for (uint32_t at = id; at != KP_NONE; at = paths->last_steps[at].from)
        KP_PUSH(&path, at);
    bool has_code = false, has_places = false;
    const char *previous = "";
    kp_place place = KP_NOWHERE;
    for (size_t i = path.count; i-- > 1;) {
        const kp_piece *piece = &paths->pieces.items[path.items[i]];
        const char *name = piece->is_hook_list ? NULL : kp_source_name(piece->symbol, arena);
        /* The parts that an optimiser splits a function into make one step. */
        if (name && strcmp(name, previous) != 0)
            KP_PUSH(&chain->steps, (kp_code_step){name, place});
        if (name)
            place = KP_NOWHERE;
        size_t before = chain->steps.count;
        if (piece->is_code) {
            uint64_t site = paths->last_steps[path.items[i - 1]].site;
            place = kp_locate_code(graph->lines, site, chain, arena);
            has_code = true;
            has_places |= place.file != NULL;
        }
        if (name || chain->steps.count > before)
            previous = chain->steps.count ? chain->steps.items[chain->steps.count - 1].name : "";
    }
    KP_PUSH(&chain->steps, (kp_code_step){NULL, place});
    KP_SETTLE(arena, &chain->steps);
    free(path.items);
    return has_places || !has_code;
}

static const char *const origin_notes[] = {
    [KP_FROM_HOOK] =
        "the chain starts at a constructor or destructor, which the linker always keeps",
    [KP_FROM_EXPORT] = "the chain starts at an exported symbol, which the linker always keeps",
    [KP_FROM_ENTRY] = "the chain starts at the entry point",
    [KP_FROM_UNKNOWN] = ("nothing seen refers to the start of the chain: look for a `retain` "
                         "attribute, -u, KEEP, or a section that it shares with live code"),
};

kp_code_chain kp_trace_id(kp_code_graph *graph, kp_id id, kp_arena *arena)
{
    kp_code_chain chain = {0};
    uint32_t piece = kp_table_get(&graph->paths.ids, kp_record_check(id.guid, id.kind));
    bool has_places = piece == KP_NONE || add_steps(graph, piece, &chain, arena);
    kp_origin origin = piece == KP_NONE ? KP_FROM_UNKNOWN : graph->paths.last_steps[piece].origin;
    const char *note = graph->obstacle ? graph->obstacle : origin_notes[origin];
    if (note)
        chain.advice = kp_arena_format(arena, "the ID is in %s; %s", graph->module, note);
    else if (!has_places)
        chain.advice = "compile with -g to see source lines and inlined functions";
    return chain;
}
