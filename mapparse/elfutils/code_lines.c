#include "mapparse/elfutils/code_lines.h"

#include "base/files.h"
#include "base/path.h"
#include "mapparse/elfutils/code_names.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <string.h>

typedef struct span {
    uint64_t start, end;
    Dwarf_Die die;
    uint32_t unit;
} span;
typedef KP_ARRAY(span) spans;

typedef struct unit {
    Dwarf_Die die;
    uint64_t stripped_end; /* the lines of its stripped functions lie between 0 and this */
    bool has_functions;
    spans functions;
} unit;

struct kp_code_lines {
    Dwarf *dwarf;
    KP_ARRAY(unit) units;
    spans unit_spans;
};

/* Linkers move the debug information of what they strip to address 0. Returns where that ends. */
static uint64_t add_spans(spans *list, Dwarf_Die *die, uint32_t unit_index)
{
    Dwarf_Addr base, start, end, stripped_end = 0;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
        if (start > 1 && start < end)
            KP_PUSH(list, (span){start, end, *die, unit_index});
        else if (start <= 1 && end > stripped_end)
            stripped_end = end;
    }
    return stripped_end;
}

static int compare_spans(const void *a, const void *b)
{
    return KP_ORDER(((const span *)a)->start, ((const span *)b)->start);
}

static int compare_address(const void *key, const void *item)
{
    uint64_t address = *(const uint64_t *)key;
    const span *range = item;
    return address < range->start ? -1 : address >= range->end;
}

static span *span_at(const spans *list, uint64_t address)
{
    return list->count ? bsearch(&address, list->items, list->count, sizeof(span), compare_address)
                       : NULL;
}

kp_code_lines *kp_open_code_lines(Elf *elf)
{
    kp_code_lines *lines = kp_alloc(1, sizeof *lines);
    lines->dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    /* libdw's own look-up needs .debug_aranges, which Clang does not write. */
    Dwarf_CU *at = NULL;
    Dwarf_Die die;
    while (lines->dwarf && dwarf_get_units(lines->dwarf, at, &at, NULL, NULL, &die, NULL) == 0) {
        uint64_t stripped_end = add_spans(&lines->unit_spans, &die, (uint32_t)lines->units.count);
        KP_PUSH(&lines->units, (unit){die, stripped_end});
    }
    KP_SORT(&lines->unit_spans, compare_spans);
    return lines;
}

void kp_close_code_lines(kp_code_lines *lines)
{
    if (!lines)
        return;
    KP_EACH (each, &lines->units)
        free(each->functions.items);
    free(lines->units.items);
    free(lines->unit_spans.items);
    dwarf_end(lines->dwarf);
    free(lines);
}

static void find_functions(unit *home)
{
    KP_ARRAY(Dwarf_Die) parents = {0};
    KP_PUSH(&parents, home->die);
    while (parents.count > 0) {
        Dwarf_Die die = parents.items[--parents.count];
        for (int end = dwarf_child(&die, &die); !end; end = dwarf_siblingof(&die, &die)) {
            if (dwarf_tag(&die) == DW_TAG_subprogram)
                add_spans(&home->functions, &die, 0);
            if (dwarf_haschildren(&die) > 0)
                KP_PUSH(&parents, die);
        }
    }
    free(parents.items);
    KP_SORT(&home->functions, compare_spans);
    home->has_functions = true;
}

static const char *text_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static bool number_of(Dwarf_Die *die, unsigned name, Dwarf_Word *number)
{
    Dwarf_Attribute attribute;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), number) == 0;
}

/* NULL unless `path` is below `folder`. */
static const char *below(const char *folder, const char *path)
{
    size_t length = folder && path ? strlen(folder) : 0;
    return length && !strncmp(path, folder, length) && path[length] == '/' ? path + length + 1
                                                                           : NULL;
}

static kp_place place_in(unit *home, const char *file, uint64_t line, kp_arena *arena)
{
    if (!file)
        return KP_NOWHERE;
    const char *folder = text_of(&home->die, DW_AT_comp_dir), *here = kp_real_path(arena, ".");
    char *path = kp_arena_string(arena, kp_path_join(arena, folder ? folder : "", file));
    kp_path_tidy(path);
    const char *relative = below(here, path);
    if (!relative)
        relative = below(here, kp_real_path(arena, path));
    return KP_AT(relative ? relative : path, line);
}

static kp_place place_of_call(unit *home, Dwarf_Die *call, kp_arena *arena)
{
    Dwarf_Files *files;
    Dwarf_Word file, line;
    if (!number_of(call, DW_AT_call_file, &file) || !number_of(call, DW_AT_call_line, &line) ||
        dwarf_getsrcfiles(&home->die, &files, NULL) != 0)
        return KP_NOWHERE;
    return place_in(home, dwarf_filesrc(files, file, NULL, NULL), line, arena);
}

/* Moves `scope` to its child that holds the address. */
static bool enter(Dwarf_Die *scope, uint64_t address)
{
    Dwarf_Die die;
    for (int end = dwarf_child(scope, &die); !end; end = dwarf_siblingof(&die, &die))
        if (dwarf_haspc(&die, address) > 0) {
            *scope = die;
            return true;
        }
    return false;
}

kp_place kp_locate_code(kp_code_lines *lines, uint64_t address, kp_code_chain *chain,
                        kp_arena *arena)
{
    const span *unit_span = span_at(&lines->unit_spans, address);
    if (!unit_span)
        return KP_NOWHERE;
    unit *home = &lines->units.items[unit_span->unit];
    if (!home->has_functions)
        find_functions(home);
    const span *function = span_at(&home->functions, address);
    Dwarf_Die scope = function ? function->die : home->die, innermost = scope;
    while (function && enter(&scope, address)) {
        if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine)
            continue;
        innermost = scope;
        const char *symbol = text_of(&scope, DW_AT_linkage_name);
        const char *name = kp_source_name(symbol ? symbol : text_of(&scope, DW_AT_name), arena);
        if (name)
            KP_PUSH(&chain->steps, (kp_code_step){name, place_of_call(home, &scope, arena)});
    }
    /* libdw mixes a stripped function's lines with those of the live code at the same address. */
    if (address <= home->stripped_end) {
        const char *file = dwarf_decl_file(&innermost);
        return place_in(home, file ? file : dwarf_diename(&home->die), 0, arena);
    }
    Dwarf_Line *row = dwarf_getsrc_die(&home->die, address);
    int line;
    if (!row || dwarf_lineno(row, &line) != 0)
        return KP_NOWHERE;
    return place_in(home, dwarf_linesrc(row, NULL, NULL), (uint64_t)line, arena);
}
