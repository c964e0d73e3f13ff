#include "mapparse/elf_tables.h"

#include <gelf.h>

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
