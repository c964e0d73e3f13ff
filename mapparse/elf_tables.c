#include "mapparse/elf_tables.h"

#include "mapparse/elf_headers.h"

enum { SHT_SYMTAB = 2, SHT_STRTAB = 3, SHT_DYNSYM = 11, SHF_COMPRESSED = 0x800 };
enum { STT_FUNC = 2, STT_SECTION = 3, STT_FILE = 4, STT_GNU_IFUNC = 10 };
enum { GLOBAL_WITHOUT_TYPE = 0x10 };
enum { SHN_UNDEF = 0, SHN_LORESERVE = 0xff00, SHN_ABS = 0xfff1 };

/* The size of an entry, and the offsets of its fields. The name is first. */
typedef struct layout {
    unsigned entry_size, value, size, type, section;
} layout;

static const layout narrow = {.entry_size = 16, .value = 4, .size = 8, .type = 12, .section = 14};
static const layout wide = {.entry_size = 24, .type = 4, .section = 6, .value = 8, .size = 16};

/* Fills in all but the name. False unless the file defines it as code or data. */
static bool describe(kp_elf *elf, const layout *fields, uint64_t at, kp_elf_symbol *symbol)
{
    uint64_t type = kp_window_number(&elf->file, at + fields->type, 1) & 0xf;
    uint64_t index = kp_window_number(&elf->file, at + fields->section, 2);
    if (type == STT_FILE || type == STT_SECTION || index == SHN_UNDEF || index == SHN_ABS)
        return false;
    uint64_t value = kp_window_number(&elf->file, at + fields->value, elf->word);
    symbol->is_function = type == STT_FUNC || type == STT_GNU_IFUNC;
    symbol->size = kp_window_number(&elf->file, at + fields->size, elf->word);
    if (index < elf->sections.count && index < SHN_LORESERVE) {
        const kp_elf_section *home = &elf->sections.items[index];
        symbol->offset = home->bytes.offset + (value - home->address);
    }
    return true;
}

/* A linker copies the type of a symbol from the library that defines it. */
static bool is_unresolved(kp_elf *elf, const layout *fields, uint64_t at)
{
    return kp_window_number(&elf->file, at + fields->type, 1) == GLOBAL_WITHOUT_TYPE &&
           kp_window_number(&elf->file, at + fields->section, 2) == SHN_UNDEF;
}

static bool visit_table(kp_elf *elf, const kp_elf_section *table, kp_symbol_visitor *visit,
                        void *context)
{
    if (table->link >= elf->sections.count ||
        !kp_window_has(&elf->file, table->bytes.offset, table->bytes.size))
        return false;
    const kp_elf_section *strings = &elf->sections.items[table->link];
    if (strings->type != SHT_STRTAB || ((table->flags | strings->flags) & SHF_COMPRESSED))
        return false;
    char *names = kp_elf_read_strings(elf, strings->bytes);
    if (!names)
        return false;
    const layout *fields = elf->word == 8 ? &wide : &narrow;
    for (uint64_t i = 0; i < table->bytes.size / fields->entry_size; i++) {
        uint64_t at = table->bytes.offset + i * fields->entry_size;
        uint64_t name = kp_window_number(&elf->file, at, 4);
        kp_elf_symbol symbol = {.is_unresolved =
                                    table->type == SHT_DYNSYM && is_unresolved(elf, fields, at)};
        if (name >= strings->bytes.size ||
            !(symbol.is_unresolved || describe(elf, fields, at, &symbol)))
            continue;
        symbol.name = names + name;
        visit(context, &symbol);
    }
    free(names);
    return !elf->file.damaged;
}

static bool visit_first_table(const kp_input *input, uint32_t type, kp_symbol_visitor *visit,
                              void *context)
{
    kp_elf elf;
    const kp_elf_section *table = NULL;
    if (kp_elf_identify(&elf, input) && kp_elf_read_tables(&elf))
        KP_EACH (section, &elf.sections)
            if (!table && section->type == type)
                table = section;
    bool ok = table && visit_table(&elf, table, visit, context);
    kp_elf_free(&elf);
    return ok;
}

bool kp_each_elf_symbol(const kp_executable *executable, kp_symbol_visitor *visit, void *context)
{
    return visit_first_table(&executable->input, SHT_SYMTAB, visit, context);
}

void kp_each_dynamic_symbol(const kp_input *input, kp_symbol_visitor *visit, void *context)
{
    visit_first_table(input, SHT_DYNSYM, visit, context);
}
