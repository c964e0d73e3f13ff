#include "mapparse/chain.h"

#include "mapparse/elfutils/code_lines.h"
#include "mapparse/elfutils/code_names.h"
#include "mapparse/elfutils/code_relocations.h"
#include "mapparse/elfutils/code_search.h"
#include "mapparse/executable.h"
#include "mapparse/linker_trace.h"

#include <elfutils/libdwelf.h>
#include <string.h>

typedef struct elf_file {
    kp_input input;
    Elf *elf; /* NULL unless the file is open */
} elf_file;

struct kp_code_graph {
    kp_arena arena;
    const char *module;
    const char *obstacle; /* why there can be no whole chain, or NULL */
    elf_file file;        /* the module, or its copy with debug information */
    kp_code_paths paths;
    kp_code_lines *lines;
};

/* False unless it is a sound executable. One of another format than ELF is not kept open. */
static bool open_file(elf_file *file, const char *path, kp_diag *diag)
{
    kp_executable executable;
    *file = (elf_file){0};
    if (!kp_executable_open(&executable, path, diag))
        return false;
    bool is_elf = executable.format == KP_FORMAT_ELF;
    kp_executable_close(&executable);
    if (!is_elf)
        return true;
    if (!kp_input_open(&file->input, path, diag))
        return false;
    elf_version(EV_CURRENT);
    /* Not mapped: a linker that rewrites the file meanwhile must not crash us. */
    file->elf = elf_begin(file->input.descriptor, ELF_C_READ, NULL);
    if (!file->elf)
        kp_input_close(&file->input);
    return file->elf != NULL;
}

static void close_file(elf_file *file)
{
    if (!file->elf)
        return;
    elf_end(file->elf);
    kp_input_close(&file->input);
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
    elf_file copy;
    if (!open_file(&copy, path, diag))
        return advice;
    if (!copy.elf || !same_build(graph->file.elf, copy.elf)) {
        close_file(&copy);
        return kp_arena_format(&graph->arena,
                               "%s does not share its build ID: link both again, with "
                               "-Wl,--build-id,--emit-relocs",
                               path);
    }
    close_file(&graph->file);
    graph->file = copy;
    return kp_has_link_relocations(copy.elf) ? NULL : advice;
}

static const char *read_module(kp_code_graph *graph, kp_diag *diag)
{
    if (!open_file(&graph->file, graph->module, diag))
        return "that file cannot be read now";
    if (!graph->file.elf)
        return kp_advise_linker_trace(graph->module);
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
    close_file(&graph->file);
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
