/* Mach-O: Apple's programs, libraries and bundles, for one processor or universal. */
#include "mapparse/formats.h"
#include "mapparse/window.h"

#define MAGIC_32 0xfeedfaceu
#define MAGIC_64 0xfeedfacfu
#define UNIVERSAL_64 0xcafebabfu
#define ARCHIVE 0x72613c21u  /* "!<ar" */
#define REQUIRED 0x80000000u /* a flag in some commands' numbers */

enum { OBJECT = 1, CORE = 4, DYLIB = 6, BUNDLE = 8, DSYM = 10 };
enum { FILE_TYPE = 12, COMMAND_COUNT = 16, HEADER_32 = 28, HEADER_64 = 32, MOST_SLICES = 32 };

enum {
    SEGMENT_32 = 0x01,
    LOAD_DYLIB = 0x0c,
    LOAD_WEAK_DYLIB = 0x18,
    SEGMENT_64 = 0x19,
    RPATH = 0x1c,
    REEXPORT_DYLIB = 0x1f,
    LAZY_LOAD_DYLIB = 0x20,
    DYLD_INFO = 0x22,
    LOAD_UPWARD_DYLIB = 0x23,
    EXPORTS_TRIE = 0x33,
};

static uint64_t word(kp_window *file, uint64_t offset)
{
    return kp_window_number(file, offset, 4);
}

static const char *name_in(kp_window *file, kp_extent command, kp_arena *arena)
{
    uint64_t start = word(file, command.offset + 8);
    file->damaged = file->damaged || start >= command.size;
    return kp_window_name(file, command.offset + start, command.size - start, arena);
}

static kp_extent extent_at(kp_window *file, uint64_t at, unsigned width)
{
    kp_extent extent = {kp_window_number(file, at, width),
                        kp_window_number(file, at + width, width)};
    if (!kp_window_has(file, extent.offset, extent.size))
        return (kp_extent){0};
    return (kp_extent){file->extent.offset + extent.offset, extent.size};
}

static void read_command(kp_window *file, kp_extent command, kp_slice *slice,
                         kp_executable *executable)
{
    switch (word(file, command.offset) & ~REQUIRED) {
    case SEGMENT_32:
        extent_at(file, command.offset + 32, 4);
        break;
    case SEGMENT_64:
        extent_at(file, command.offset + 40, 8);
        break;
    case DYLD_INFO:
        slice->exports = extent_at(file, command.offset + 40, 4);
        break;
    case EXPORTS_TRIE:
        slice->exports = extent_at(file, command.offset + 8, 4);
        break;
    case RPATH:
        KP_PUSH(&executable->run_paths, name_in(file, command, &executable->arena));
        break;
    case LOAD_DYLIB:
    case LOAD_WEAK_DYLIB:
    case REEXPORT_DYLIB:
    case LAZY_LOAD_DYLIB:
    case LOAD_UPWARD_DYLIB:
        KP_PUSH(&executable->libraries, name_in(file, command, &executable->arena));
        break;
    default:
        break;
    }
}

static const char *unlinked_kind_of(uint64_t type)
{
    if (type == OBJECT)
        return KP_OBJECT_FILE;
    if (type == DSYM)
        return KP_DEBUG_FILE;
    return type == CORE ? "a core dump" : NULL;
}

static bool read_slice(kp_executable *executable, kp_slice *slice, kp_diag *diag)
{
    kp_window file = {.input = &executable->input, .extent = slice->bytes};
    if (word(&file, 0) == ARCHIVE)
        return kp_refuse_unlinked(executable, "an archive", diag);
    file.big_endian = kp_window_number(&file, 0, 1) == MAGIC_32 >> 24;
    uint64_t magic = word(&file, 0), type = word(&file, FILE_TYPE);
    if (magic != MAGIC_32 && magic != MAGIC_64)
        return kp_refuse_damaged(executable, diag);
    if (unlinked_kind_of(type))
        return kp_refuse_unlinked(executable, unlinked_kind_of(type), diag);
    executable->is_library = type == DYLIB || type == BUNDLE;
    uint64_t at = magic == MAGIC_64 ? HEADER_64 : HEADER_32;
    for (uint64_t left = word(&file, COMMAND_COUNT); left > 0 && !file.damaged; left--) {
        kp_extent command = {at, word(&file, at + 4)};
        file.damaged = !kp_window_has(&file, at, command.size) || command.size < 8;
        read_command(&file, command, slice, executable);
        at += command.size;
    }
    return !file.damaged || kp_refuse_damaged(executable, diag);
}

bool kp_read_mach_o(kp_executable *executable, kp_diag *diag)
{
    return read_slice(executable, &executable->slices.items[0], diag);
}

static const char *processor_name(uint64_t type)
{
    static const struct {
        uint32_t type;
        const char *name;
    } known[] = {{7, "i386"},          {0x1000007, "x86_64"},   {12, "arm"},
                 {0x100000c, "arm64"}, {0x200000c, "arm64_32"}, {18, "ppc"}};
    for (size_t i = 0; i < KP_COUNT(known); i++)
        if (known[i].type == type)
            return known[i].name;
    return "unknown";
}

bool kp_read_universal(kp_executable *executable, kp_diag *diag)
{
    kp_window file = {.input = &executable->input,
                      .extent = executable->slices.items[0].bytes,
                      .big_endian = true};
    bool wide = word(&file, 0) == UNIVERSAL_64;
    uint64_t count = word(&file, 4);
    if (count == 0 || count > MOST_SLICES)
        return kp_refuse_damaged(executable, diag);
    executable->slices.count = 0;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t at = 8 + i * (wide ? 32 : 20);
        kp_slice slice = {.processor = processor_name(word(&file, at)),
                          .bytes = extent_at(&file, at + 8, wide ? 8 : 4)};
        if (file.damaged)
            return kp_refuse_damaged(executable, diag);
        if (!read_slice(executable, &slice, diag))
            return false;
        KP_PUSH(&executable->slices, slice);
    }
    return true;
}
