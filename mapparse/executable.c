#include "mapparse/executable.h"

#include "base/encoding.h"

#include <gelf.h>
#include <string.h>

#define OBJECT_FILE "an object file"
#define BYTES(literal) literal, sizeof(literal) - 1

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
    {OBJECT_FILE, BYTES("BC\xc0\xde"), 0, BYTES("")},              /* LLVM bitcode */
    {OBJECT_FILE, BYTES("\xde\xc0\x17\x0b"), 0, BYTES("")},        /* the same, wrapped */
    {OBJECT_FILE, BYTES("\xcf\xfa\xed\xfe"), 12, BYTES("\1\0\0")}, /* Mach-O */
    {OBJECT_FILE, BYTES("\xce\xfa\xed\xfe"), 12, BYTES("\1\0\0")},
    {OBJECT_FILE, BYTES("\x64\x86"), 16, BYTES("\0\0")}, /* COFF: x86-64, x86, ARM64, big */
    {OBJECT_FILE, BYTES("\x4c\x01"), 16, BYTES("\0\0")},
    {OBJECT_FILE, BYTES("\x64\xaa"), 16, BYTES("\0\0")},
    {OBJECT_FILE, BYTES("\0\0\xff\xff"), 0, BYTES("")},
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

static bool refuse_unlinked(const char *path, const char *what, kp_diag *diag)
{
    kp_fail(diag, KP_IN(path), "this is %s, not a linked program", what);
    return kp_cure(diag, "give --exe the executable or shared library that the linker wrote");
}

static bool lies_within(uint64_t offset, uint64_t length, uint64_t size)
{
    return length == 0 || (offset <= size && length <= size - offset);
}

static bool is_whole(Elf *elf, const GElf_Ehdr *header, uint64_t size)
{
    size_t segments;
    if (!lies_within(header->e_shoff, (uint64_t)header->e_shnum * header->e_shentsize, size) ||
        !lies_within(header->e_phoff, (uint64_t)header->e_phnum * header->e_phentsize, size) ||
        elf_getphdrnum(elf, &segments) != 0)
        return false;
    for (size_t i = 0; i < segments; i++) {
        GElf_Phdr segment;
        if (!gelf_getphdr(elf, (int)i, &segment) ||
            !lies_within(segment.p_offset, segment.p_filesz, size))
            return false;
    }
    return true;
}

static bool open_elf(kp_executable *executable, kp_diag *diag)
{
    const kp_input *input = &executable->input;
    elf_version(EV_CURRENT);
    /* Not mapped: a linker that rewrites the file meanwhile must not crash us. */
    executable->elf = elf_begin(input->descriptor, ELF_C_READ, NULL);
    GElf_Ehdr header;
    if (!executable->elf || !gelf_getehdr(executable->elf, &header) ||
        !is_whole(executable->elf, &header, input->stamp.size)) {
        kp_fail(diag, KP_IN(input->path), "this ELF file is cut off or damaged");
        return kp_cure(diag, "link or copy it again");
    }
    if (header.e_type == ET_REL || header.e_type == ET_CORE)
        return refuse_unlinked(input->path, header.e_type == ET_REL ? OBJECT_FILE : "a core dump",
                               diag);
    return true;
}

static bool identify(kp_executable *executable, kp_diag *diag)
{
    const kp_input *input = &executable->input;
    char head[KP_TEXT_SAMPLE];
    size_t size = input->stamp.size < sizeof head ? (size_t)input->stamp.size : sizeof head;
    if (!kp_input_read_at(input, 0, head, size, diag))
        return false;
    if (size >= SELFMAG && memcmp(head, ELFMAG, SELFMAG) == 0)
        return open_elf(executable, diag);
    const char *what = unlinked_kind_of(head, size);
    return !what || refuse_unlinked(input->path, what, diag);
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
    elf_end(executable->elf);
    executable->elf = NULL;
    kp_input_close(&executable->input);
}
