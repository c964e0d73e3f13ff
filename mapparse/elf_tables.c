#include "mapparse/elf_tables.h"

#include <gelf.h>
#include <string.h>

static bool describe(Elf *elf, const GElf_Sym *entry, size_t names, kp_elf_symbol *symbol)
{
    int type = GELF_ST_TYPE(entry->st_info);
    if (type == STT_FILE || type == STT_SECTION || entry->st_shndx == SHN_UNDEF ||
        entry->st_shndx == SHN_ABS)
        return false;
    *symbol = (kp_elf_symbol){.name = elf_strptr(elf, names, entry->st_name),
                              .is_function = type == STT_FUNC || type == STT_GNU_IFUNC,
                              .size = entry->st_size};
    GElf_Shdr home;
    if (gelf_getshdr(elf_getscn(elf, entry->st_shndx), &home))
        symbol->offset = home.sh_offset + (entry->st_value - home.sh_addr);
    return symbol->name != NULL;
}

bool kp_each_elf_symbol(const kp_executable *executable, kp_symbol_visitor *visit, void *context)
{
    Elf *elf = executable->elf;
    for (Elf_Scn *section = NULL; elf && (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB)
            continue;
        Elf_Data *table = elf_getdata(section, NULL);
        GElf_Sym entry;
        kp_elf_symbol symbol;
        for (int i = 0; table && gelf_getsym(table, i, &entry); i++)
            if (describe(elf, &entry, header.sh_link, &symbol))
                visit(context, &symbol);
        return table != NULL;
    }
    return false;
}

/* Segments are used rather than sections, whose headers a stripped file need not have. */
static Elf_Data *dynamic_table(Elf *elf)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_DYNAMIC && segment.p_filesz > 0)
            return elf_getdata_rawchunk(elf, (int64_t)segment.p_offset, segment.p_filesz,
                                        ELF_T_DYN);
    return NULL;
}

static Elf_Data *dynamic_strings(Elf *elf, Elf_Data *table)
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
            return elf_getdata_rawchunk(
                elf, (int64_t)(segment.p_offset + (address - segment.p_vaddr)), size, ELF_T_BYTE);
    return NULL;
}

bool kp_read_elf_needs(const kp_executable *executable, kp_arena *arena, kp_elf_needs *needs,
                       kp_diag *diag)
{
    *needs = (kp_elf_needs){0};
    Elf_Data *table = executable->elf ? dynamic_table(executable->elf) : NULL;
    if (!table)
        return true;
    const Elf_Data *strings = dynamic_strings(executable->elf, table);
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(table, i, &entry) && entry.d_tag != DT_NULL; i++) {
        if (entry.d_tag != DT_NEEDED && entry.d_tag != DT_RUNPATH && entry.d_tag != DT_RPATH)
            continue;
        if (!strings || entry.d_un.d_val >= strings->d_size) {
            kp_fail(diag, KP_IN(executable->input.path), "its list of libraries is damaged");
            return kp_cure(diag, "link or copy it again");
        }
        const char *start = (const char *)strings->d_buf + entry.d_un.d_val;
        const char *text =
            kp_arena_slice(arena, start, strnlen(start, strings->d_size - entry.d_un.d_val));
        if (entry.d_tag == DT_NEEDED)
            KP_PUSH(&needs->libraries, text);
        else if (entry.d_tag == DT_RUNPATH)
            needs->runpath = text;
        else
            needs->rpath = text;
    }
    return true;
}
