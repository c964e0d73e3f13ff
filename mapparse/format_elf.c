/* ELF. Segments are used rather than sections, whose headers a stripped file need not have. */
#include "mapparse/formats.h"

#include <gelf.h>
#include <string.h>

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

/* objcopy --only-keep-debug keeps the headers of the code, but not its bytes. */
static bool is_debug_only(Elf *elf)
{
    bool hollow = false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_EXECINSTR))
            continue;
        if (header.sh_type != SHT_NOBITS)
            return false;
        hollow = true;
    }
    return hollow;
}

static Elf_Data *dynamic_table(Elf *elf)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_DYNAMIC && segment.p_filesz > 0)
            return elf_getdata_rawchunk(elf, (int64_t)segment.p_offset, segment.p_filesz,
                                        ELF_T_DYN);
    return NULL;
}

static kp_extent dynamic_strings(Elf *elf, Elf_Data *table)
{
    uint64_t address = 0, size = 0;
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(table, i, &entry) && entry.d_tag != DT_NULL; i++) {
        if (entry.d_tag == DT_STRTAB)
            address = entry.d_un.d_ptr;
        else if (entry.d_tag == DT_STRSZ)
            size = entry.d_un.d_val;
    }
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz)
            return (kp_extent){segment.p_offset + (address - segment.p_vaddr), size};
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

static bool read_dynamic_table(kp_executable *executable, Elf_Data *table)
{
    kp_extent names = dynamic_strings(executable->elf, table);
    executable->slices.items[0].exports = names;
    const Elf_Data *strings =
        elf_getdata_rawchunk(executable->elf, (int64_t)names.offset, names.size, ELF_T_BYTE);
    const char *runpath = NULL, *rpath = NULL;
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(table, i, &entry) && entry.d_tag != DT_NULL; i++) {
        if (entry.d_tag == DT_DEBUG) /* only a program has this, position-independent or not */
            executable->is_library = false;
        bool is_loaded =
            entry.d_tag == DT_NEEDED || entry.d_tag == DT_FILTER || entry.d_tag == DT_AUXILIARY;
        if (!is_loaded && entry.d_tag != DT_RUNPATH && entry.d_tag != DT_RPATH)
            continue;
        if (!strings || entry.d_un.d_val >= strings->d_size)
            return false;
        const char *start = (const char *)strings->d_buf + entry.d_un.d_val;
        size_t room = strings->d_size - entry.d_un.d_val;
        const char *end = memchr(start, '\0', room);
        const char *text =
            kp_arena_slice(&executable->arena, start, end ? (size_t)(end - start) : room);
        if (is_loaded)
            KP_PUSH(&executable->libraries, text);
        else if (entry.d_tag == DT_RUNPATH)
            runpath = text;
        else
            rpath = text;
    }
    executable->private_run_paths = runpath != NULL;
    add_run_paths(executable, runpath ? runpath : rpath);
    return true;
}

bool kp_read_elf(kp_executable *executable, kp_diag *diag)
{
    elf_version(EV_CURRENT);
    /* Not mapped: a linker that rewrites the file meanwhile must not crash us. */
    Elf *elf = executable->elf = elf_begin(executable->input.descriptor, ELF_C_READ, NULL);
    GElf_Ehdr header;
    if (!elf || !gelf_getehdr(elf, &header))
        return kp_refuse_damaged(executable, diag);
    if (header.e_type == ET_REL || header.e_type == ET_CORE)
        return kp_refuse_unlinked(executable,
                                  header.e_type == ET_REL ? KP_OBJECT_FILE : "a core dump", diag);
    executable->is_debug_only = is_debug_only(elf);
    if (executable->is_debug_only)
        return true;
    if (!is_whole(elf, &header, executable->input.stamp.size))
        return kp_refuse_damaged(executable, diag);
    executable->is_library = header.e_type == ET_DYN;
    Elf_Data *table = dynamic_table(elf);
    return !table || read_dynamic_table(executable, table) || kp_refuse_damaged(executable, diag);
}
