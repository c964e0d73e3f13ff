/* PE: Windows programs and DLLs. */
#include "mapparse/formats.h"
#include "mapparse/window.h"

#include <string.h>

enum { SIGNATURE = 0x4550, PE32 = 0x10b, PE32_PLUS = 0x20b, IS_DLL = 0x2000, GNU_LD_MAJOR = 2 };
enum { HEADER_POINTER = 0x3c, SECTION_SIZE = 40, SYMBOL_SIZE = 18, MOST_LIBRARIES = 4096 };

/* Offsets from the signature. */
enum { SECTION_COUNT = 6, SYMBOLS = 12, SYMBOL_COUNT = 16, OPTIONAL_SIZE = 20, FLAGS = 22 };
enum { OPTIONAL = 24, LINKER_MAJOR = 26, DIRECTORIES_32 = 120, DIRECTORIES_64 = 136 };

/* Offsets in a section header. */
enum { ADDRESS = 12, RAW_SIZE = 16, RAW_OFFSET = 20 };

typedef enum directory {
    EXPORTS = 0,
    IMPORTS = 1,
    UNWIND_TABLES = 3,
    CERTIFICATES = 4,
    DELAYED_IMPORTS = 13,
} directory;

typedef struct section {
    uint64_t address;
    kp_extent bytes;
} section;

typedef struct image {
    kp_window file;
    uint64_t directories;
    KP_ARRAY(section) sections;
} image;

static uint64_t word(image *pe, uint64_t offset)
{
    return kp_window_number(&pe->file, offset, 4);
}

static kp_extent directory_of(image *pe, directory which)
{
    if (which >= word(pe, pe->directories - 4))
        return (kp_extent){0};
    uint64_t entry = pe->directories + 8 * (uint64_t)which;
    return (kp_extent){word(pe, entry), word(pe, entry + 4)};
}

static uint64_t offset_of(image *pe, uint64_t address)
{
    KP_EACH (each, &pe->sections)
        if (address - each->address < each->bytes.size)
            return each->bytes.offset + (address - each->address);
    pe->file.damaged = true;
    return 0;
}

static void read_sections(image *pe, uint64_t header)
{
    uint64_t at = header + OPTIONAL + kp_window_number(&pe->file, header + OPTIONAL_SIZE, 2);
    uint64_t count = kp_window_number(&pe->file, header + SECTION_COUNT, 2);
    for (; count > 0 && !pe->file.damaged; count--, at += SECTION_SIZE) {
        kp_extent bytes = {word(pe, at + RAW_OFFSET), word(pe, at + RAW_SIZE)};
        if (bytes.offset > 0 && kp_window_has(&pe->file, bytes.offset, bytes.size))
            KP_PUSH(&pe->sections, (section){word(pe, at + ADDRESS), bytes});
    }
}

/* What follows the sections: MinGW's symbols with their names, and a signature. */
static void check_tail(image *pe, uint64_t header)
{
    uint64_t symbols = word(pe, header + SYMBOLS);
    if (symbols > 0) {
        uint64_t names = symbols + SYMBOL_SIZE * word(pe, header + SYMBOL_COUNT);
        kp_window_has(&pe->file, names, word(pe, names));
    }
    kp_extent certificates = directory_of(pe, CERTIFICATES);
    kp_window_has(&pe->file, certificates.offset, certificates.size);
}

/* The loader adds ".dll" to a name that has no extension. */
static void add_library(image *pe, const char *name, kp_executable *executable)
{
    if (!strchr(name, '.'))
        name = kp_arena_format(&executable->arena, "%s.dll", name);
    if (!kp_strings_have(&executable->libraries, name))
        KP_PUSH(&executable->libraries, name);
    pe->file.damaged = pe->file.damaged || executable->libraries.count > MOST_LIBRARIES;
}

/* An export whose address lies in the export directory is text: "LIBRARY.FUNCTION". */
static void read_forwarders(image *pe, kp_extent exports, kp_executable *executable)
{
    enum { FUNCTION_COUNT = 20, FUNCTIONS = 28 };
    uint64_t start = offset_of(pe, exports.offset), count = word(pe, start + FUNCTION_COUNT);
    uint64_t table = count ? offset_of(pe, word(pe, start + FUNCTIONS)) : 0;
    for (uint64_t i = 0; i < count && !pe->file.damaged; i++) {
        uint64_t address = word(pe, table + 4 * i);
        if (address - exports.offset >= exports.size)
            continue;
        const char *text =
            kp_window_name(&pe->file, offset_of(pe, address), UINT64_MAX, &executable->arena);
        const char *dot = strrchr(text, '.');
        if (dot)
            add_library(pe, kp_arena_slice(&executable->arena, text, (size_t)(dot - text)),
                        executable);
    }
}

static void read_imports(image *pe, directory which, kp_executable *executable)
{
    uint64_t address = directory_of(pe, which).offset;
    if (address == 0)
        return;
    uint64_t entry_size = which == IMPORTS ? 20 : 32, name_field = which == IMPORTS ? 12 : 4;
    for (uint64_t at = offset_of(pe, address), name;
         !pe->file.damaged && (name = word(pe, at + name_field)); at += entry_size)
        add_library(pe,
                    kp_window_name(&pe->file, offset_of(pe, name), UINT64_MAX, &executable->arena),
                    executable);
}

bool kp_read_pe(kp_executable *executable, kp_diag *diag)
{
    kp_slice *slice = &executable->slices.items[0];
    image pe = {.file = {.input = &executable->input, .extent = slice->bytes}};
    uint64_t header = word(&pe, HEADER_POINTER);
    uint64_t width = kp_window_number(&pe.file, header + OPTIONAL, 2);
    if (word(&pe, header) != SIGNATURE || (width != PE32 && width != PE32_PLUS))
        return kp_refuse_damaged(executable, diag);
    pe.directories = header + (width == PE32 ? DIRECTORIES_32 : DIRECTORIES_64);
    read_sections(&pe, header);
    check_tail(&pe, header);
    read_imports(&pe, IMPORTS, executable);
    read_imports(&pe, DELAYED_IMPORTS, executable);
    kp_extent exports = directory_of(&pe, EXPORTS);
    if (exports.size > 0) {
        slice->exports = (kp_extent){offset_of(&pe, exports.offset), exports.size};
        read_forwarders(&pe, exports, executable);
    }
    executable->is_library = kp_window_number(&pe.file, header + FLAGS, 2) & IS_DLL;
    executable->is_from_gnu_ld =
        kp_window_number(&pe.file, header + LINKER_MAJOR, 1) == GNU_LD_MAJOR;
    executable->has_unwind_tables = directory_of(&pe, UNWIND_TABLES).size > 0;
    free(pe.sections.items);
    return !pe.file.damaged || kp_refuse_damaged(executable, diag);
}
