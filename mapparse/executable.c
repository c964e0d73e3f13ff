#include "mapparse/executable.h"

#include "base/encoding.h"
#include "base/search.h"
#include "base/text.h"
#include "mapparse/elf_headers.h"
#include "mapparse/formats.h"

#include <string.h>

#define BYTES(literal) literal, sizeof(literal) - 1

static const struct reader {
    const char *magic;
    size_t magic_size;
    kp_format format;
    bool (*read)(kp_executable *, kp_diag *);
} readers[] = {
    {BYTES(KP_ELF_MAGIC), KP_FORMAT_ELF, kp_read_elf},
    {BYTES("MZ"), KP_FORMAT_PE, kp_read_pe},
    {BYTES("\xcf\xfa\xed\xfe"), KP_FORMAT_MACH_O, kp_read_mach_o},
    {BYTES("\xce\xfa\xed\xfe"), KP_FORMAT_MACH_O, kp_read_mach_o},
    {BYTES("\xfe\xed\xfa\xcf"), KP_FORMAT_MACH_O, kp_read_mach_o},
    {BYTES("\xfe\xed\xfa\xce"), KP_FORMAT_MACH_O, kp_read_mach_o},
    {BYTES("\xca\xfe\xba\xbe"), KP_FORMAT_MACH_O, kp_read_universal},
    {BYTES("\xca\xfe\xba\xbf"), KP_FORMAT_MACH_O, kp_read_universal},
    {BYTES("\0asm"), KP_FORMAT_WASM, kp_read_wasm},
};

/* A file is of this kind if it starts with `magic` and has `field` at `offset`. */
static const struct unlinked_kind {
    const char *what;
    const char *magic;
    size_t magic_size, offset;
    const char *field;
    size_t field_size;
} unlinked_kinds[] = {
    {"an archive", BYTES("!<arch>\n"), 0, BYTES("")},
    {"an archive", BYTES("!<thin>\n"), 0, BYTES("")},
    {"a script", BYTES("#!"), 0, BYTES("")},
    {"a compressed file", BYTES("\x1f\x8b\x08"), 0, BYTES("")},     /* gzip */
    {"a compressed file", BYTES("PK\3\4"), 0, BYTES("")},           /* zip, apk, ipa */
    {"a compressed file", BYTES("\x28\xb5\x2f\xfd"), 0, BYTES("")}, /* zstd */
    {"a compressed file", BYTES("\3757zXZ"), 0, BYTES("")},
    {KP_DEBUG_FILE, BYTES("Microsoft C/C++ MSF"), 0, BYTES("")},
    {KP_OBJECT_FILE, BYTES("BC\xc0\xde"), 0, BYTES("")},       /* LLVM bitcode */
    {KP_OBJECT_FILE, BYTES("\xde\xc0\x17\x0b"), 0, BYTES("")}, /* the same, wrapped */
    {KP_OBJECT_FILE, BYTES("\x64\x86"), 16, BYTES("\0\0")},    /* COFF: x86-64 */
    {KP_OBJECT_FILE, BYTES("\x4c\x01"), 16, BYTES("\0\0")},    /* x86 */
    {KP_OBJECT_FILE, BYTES("\xc4\x01"), 16, BYTES("\0\0")},    /* ARM */
    {KP_OBJECT_FILE, BYTES("\x64\xaa"), 16, BYTES("\0\0")},    /* ARM64 */
    {KP_OBJECT_FILE, BYTES("\x41\xa6"), 16, BYTES("\0\0")},    /* ARM64EC */
    {KP_OBJECT_FILE, BYTES("\0\0\xff\xff"), 0, BYTES("")},     /* /bigobj and /GL */
};

/* NULL if it may be a linked program. */
static const char *unlinked_kind_of(const char *head, size_t size)
{
    if (size == 0)
        return "an empty file";
    for (size_t i = 0; i < KP_COUNT(unlinked_kinds); i++) {
        const struct unlinked_kind *kind = &unlinked_kinds[i];
        if (size >= kind->magic_size && size >= kind->offset + kind->field_size &&
            memcmp(head, kind->magic, kind->magic_size) == 0 &&
            memcmp(head + kind->offset, kind->field, kind->field_size) == 0)
            return kind->what;
    }
    return kp_looks_like_text(head, size) ? "a text file" : NULL;
}

bool kp_refuse_unlinked(const kp_executable *executable, const char *what, kp_diag *diag)
{
    kp_fail(diag, KP_IN(executable->input.path), "this is %s, not a linked program", what);
    return kp_cure(diag, "give --exe the executable or shared library that the linker wrote");
}

bool kp_refuse_damaged(const kp_executable *executable, kp_diag *diag)
{
    static const char *const names[] = {[KP_FORMAT_UNKNOWN] = "program",
                                        [KP_FORMAT_ELF] = "ELF",
                                        [KP_FORMAT_PE] = "PE",
                                        [KP_FORMAT_MACH_O] = "Mach-O",
                                        [KP_FORMAT_WASM] = "WebAssembly"};
    kp_fail(diag, KP_IN(executable->input.path), "this %s file is cut off or damaged",
            names[executable->format]);
    return kp_cure(diag, "link or copy it again");
}

/* UPX writes its name just after the headers. The file is valid, but its IDs are compressed. */
static bool check_not_packed(const kp_executable *executable, const char *head, size_t size,
                             kp_diag *diag)
{
    enum { HEADERS = 1024 };
    if (executable->format == KP_FORMAT_WASM ||
        !kp_find_bytes(head, size < HEADERS ? size : HEADERS, BYTES("UPX!")))
        return true;
    kp_fail(diag, KP_IN(executable->input.path), "UPX has compressed this, which hides its IDs");
    return kp_cure(diag, "give the file as the linker wrote it, or undo that with upx -d");
}

static bool is_web_page_or_script(const char *path)
{
    return kp_ends_with_folded(path, ".js") || kp_ends_with_folded(path, ".mjs") ||
           kp_ends_with_folded(path, ".html");
}

static bool identify(kp_executable *executable, kp_diag *diag)
{
    const kp_input *input = &executable->input;
    char head[KP_TEXT_SAMPLE];
    size_t size = input->stamp.size < sizeof head ? (size_t)input->stamp.size : sizeof head;
    if (!kp_input_read_at(input, 0, head, size, diag))
        return false;
    KP_PUSH(&executable->slices, (kp_slice){.bytes = {0, input->stamp.size}});
    for (size_t i = 0; size > 0 && i < KP_COUNT(readers); i++) {
        const struct reader *reader = &readers[i];
        if (memcmp(head, reader->magic, size < reader->magic_size ? size : reader->magic_size) != 0)
            continue;
        executable->format = reader->format;
        return check_not_packed(executable, head, size, diag) && reader->read(executable, diag);
    }
    const char *what = unlinked_kind_of(head, size);
    if (what && is_web_page_or_script(input->path)) {
        kp_refuse_unlinked(executable, what, diag);
        return kp_cure(diag, "give --exe the .wasm file that Emscripten wrote beside it; with "
                             "-sSINGLE_FILE or -sWASM=0 there is none, so link without those");
    }
    return !what || kp_refuse_unlinked(executable, what, diag);
}

bool kp_executable_open(kp_executable *executable, const char *path, kp_diag *diag)
{
    *executable = (kp_executable){0};
    if (!kp_input_open(&executable->input, path, diag))
        return false;
    if (identify(executable, diag))
        return true;
    kp_executable_close(executable);
    return false;
}

void kp_executable_close(kp_executable *executable)
{
    free(executable->slices.items);
    free(executable->libraries.items);
    free(executable->run_paths.items);
    kp_buffer_free(&executable->memory);
    kp_arena_free(&executable->arena);
    kp_input_close(&executable->input);
    *executable = (kp_executable){.input = executable->input};
}
