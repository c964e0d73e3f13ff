/* ELF. Segments are used rather than sections, whose headers a stripped file need not have. */
#include "mapparse/elf_headers.h"
#include "mapparse/formats.h"

#include <string.h>

enum { ET_REL = 1, ET_DYN = 3, ET_CORE = 4, PT_LOAD = 1, PT_DYNAMIC = 2 };
enum { SHT_NOBITS = 8, SHF_EXECINSTR = 4 };
enum { DT_NEEDED = 1, DT_STRTAB = 5, DT_STRSZ = 10, DT_RPATH = 15, DT_DEBUG = 21, DT_RUNPATH = 29 };
enum { DT_AUXILIARY = 0x7ffffffd, DT_FILTER = 0x7fffffff };

typedef struct dynamic_entry {
    uint64_t tag, value;
} dynamic_entry;

typedef KP_ARRAY(dynamic_entry) dynamic_table;

static bool is_whole(kp_elf *elf)
{
    KP_EACH (segment, &elf->segments)
        kp_window_has(&elf->file, segment->bytes.offset, segment->bytes.size);
    return !elf->file.damaged;
}

/* objcopy --only-keep-debug keeps the headers of the code, but not its bytes. */
static bool is_debug_only(const kp_elf *elf)
{
    bool hollow = false;
    KP_EACH (section, &elf->sections) {
        if (!(section->flags & SHF_EXECINSTR))
            continue;
        if (section->type != SHT_NOBITS)
            return false;
        hollow = true;
    }
    return hollow;
}

static dynamic_table read_dynamic_table(kp_elf *elf)
{
    kp_extent bytes = {0};
    KP_EACH (segment, &elf->segments)
        if (segment->type == PT_DYNAMIC && bytes.size == 0)
            bytes = segment->bytes;
    dynamic_table table = {0};
    uint64_t entry_size = 2 * (uint64_t)elf->word;
    for (uint64_t i = 0; i < bytes.size / entry_size; i++) {
        uint64_t at = bytes.offset + i * entry_size;
        uint64_t tag = kp_window_number(&elf->file, at, elf->word);
        if (tag == 0)
            break;
        KP_PUSH(&table,
                (dynamic_entry){tag, kp_window_number(&elf->file, at + elf->word, elf->word)});
    }
    return table;
}

static kp_extent dynamic_strings(const kp_elf *elf, const dynamic_table *table)
{
    uint64_t address = 0, size = 0;
    KP_EACH (entry, table) {
        if (entry->tag == DT_STRTAB)
            address = entry->value;
        else if (entry->tag == DT_STRSZ)
            size = entry->value;
    }
    KP_EACH (segment, &elf->segments)
        if (segment->type == PT_LOAD && address - segment->address < segment->bytes.size)
            return (kp_extent){segment->bytes.offset + (address - segment->address), size};
    return (kp_extent){0};
}

static void add_run_paths(kp_executable *executable, const char *folders)
{
    while (folders) {
        size_t length = strcspn(folders, ":");
        KP_PUSH(&executable->run_paths, kp_arena_slice(&executable->arena, folders, length));
        folders = folders[length] ? folders + length + 1 : NULL;
    }
}

static bool note_libraries(kp_executable *executable, const dynamic_table *table,
                           const char *strings, uint64_t size)
{
    const char *runpath = NULL, *rpath = NULL;
    KP_EACH (entry, table) {
        if (entry->tag == DT_DEBUG) /* only a program has this, position-independent or not */
            executable->is_library = false;
        bool is_loaded =
            entry->tag == DT_NEEDED || entry->tag == DT_FILTER || entry->tag == DT_AUXILIARY;
        if (!is_loaded && entry->tag != DT_RUNPATH && entry->tag != DT_RPATH)
            continue;
        if (!strings || entry->value >= size)
            return false;
        const char *text = strings + entry->value;
        if (is_loaded)
            KP_PUSH(&executable->libraries, kp_arena_string(&executable->arena, text));
        else if (entry->tag == DT_RUNPATH)
            runpath = text;
        else
            rpath = text;
    }
    executable->private_run_paths = runpath != NULL;
    add_run_paths(executable, runpath ? runpath : rpath);
    return true;
}

static bool read_linked(kp_executable *executable, kp_elf *elf)
{
    executable->is_debug_only = is_debug_only(elf);
    if (executable->is_debug_only)
        return true;
    if (!is_whole(elf))
        return false;
    executable->is_library = elf->type == ET_DYN;
    dynamic_table table = read_dynamic_table(elf);
    kp_extent names = executable->slices.items[0].exports = dynamic_strings(elf, &table);
    char *strings = kp_elf_read_strings(elf, names);
    bool ok = !elf->file.damaged && note_libraries(executable, &table, strings, names.size);
    free(strings);
    free(table.items);
    return ok;
}

bool kp_read_elf(kp_executable *executable, kp_diag *diag)
{
    kp_elf elf;
    if (!kp_elf_identify(&elf, &executable->input))
        return kp_refuse_damaged(executable, diag);
    if (elf.type == ET_REL || elf.type == ET_CORE)
        return kp_refuse_unlinked(executable, elf.type == ET_REL ? KP_OBJECT_FILE : "a core dump",
                                  diag);
    bool ok = kp_elf_read_tables(&elf) && read_linked(executable, &elf);
    kp_elf_free(&elf);
    return ok || kp_refuse_damaged(executable, diag);
}
