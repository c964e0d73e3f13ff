#include "mapparse/elfutils/code_relocations.h"

#include <string.h>

typedef struct reader {
    bool is_x86;
    kp_symbol_table symbols;
    GElf_Shdr patched; /* the section that the relocations at hand apply to */
    const Elf_Data *code;
    kp_code_references *references;
} reader;

static unsigned processor_of(Elf *elf)
{
    GElf_Ehdr header;
    bool is_usual = gelf_getehdr(elf, &header) && header.e_ident[EI_DATA] == ELFDATA2LSB;
    return is_usual ? header.e_machine : EM_NONE;
}

bool kp_knows_processor(Elf *elf)
{
    return processor_of(elf) == EM_X86_64 || processor_of(elf) == EM_AARCH64;
}

/* x86 counts from the end of the instruction, where a constant may follow the distance. */
static uint64_t constant_after(const reader *in, uint64_t site)
{
    uint64_t offset = site - in->patched.sh_addr;
    if (!in->code || !in->code->d_buf || offset < 2 || offset > in->code->d_size)
        return 0;
    const unsigned char *at = (const unsigned char *)in->code->d_buf + offset;
    unsigned opcode = at[-2], operand = at[-1], prefix = offset > 2 ? at[-3] : 0;
    bool is_test = (operand & 0x38) == 0;
    if ((operand & 0xc7) != 0x05)
        return 0;
    if (prefix == 0x0f)
        return opcode && strchr("\x70\xba\xc2\xc4\xc6", (int)opcode) ? 1 : 0;
    if (opcode == 0x69 || opcode == 0x81 || opcode == 0xc7 || (opcode == 0xf7 && is_test))
        return prefix == 0x66 ? 2 : 4;
    return (opcode && strchr("\x6b\x80\x83\xc0\xc1\xc6", (int)opcode)) ||
           (opcode == 0xf6 && is_test);
}

static bool is_relative(const reader *in, uint64_t type)
{
    if (!in->is_x86)
        return type == R_AARCH64_PREL32;
    return type == R_X86_64_PC32 || type == R_X86_64_PLT32 || type == R_X86_64_GOTPCREL ||
           type == R_X86_64_GOTPCRELX || type == R_X86_64_REX_GOTPCRELX;
}

static void add_link_relocation(reader *in, const GElf_Rela *entry)
{
    GElf_Sym symbol;
    uint64_t type = GELF_R_TYPE(entry->r_info);
    if (!kp_defined_symbol(&in->symbols, GELF_R_SYM(entry->r_info), &symbol))
        return;
    kp_code_reference reference = {entry->r_offset, symbol.st_value, KP_TARGET_EXACT};
    if (GELF_ST_TYPE(symbol.st_info) == STT_SECTION) {
        reference.target += (uint64_t)entry->r_addend;
        if (in->patched.sh_flags & SHF_EXECINSTR) {
            reference.kind = KP_TARGET_COMPUTED;
            if (in->is_x86 && is_relative(in, type))
                reference.target += sizeof(int32_t) + constant_after(in, entry->r_offset);
        } else if (is_relative(in, type)) {
            reference.kind = KP_TARGET_FROM_TABLE;
        }
    }
    KP_PUSH(in->references, reference);
}

static void add_load_relocation(reader *in, const GElf_Rela *entry)
{
    if (GELF_R_TYPE(entry->r_info) == (in->is_x86 ? R_X86_64_RELATIVE : R_AARCH64_RELATIVE))
        KP_PUSH(in->references, (kp_code_reference){entry->r_offset, (uint64_t)entry->r_addend});
}

static bool is_from_link(Elf *elf, const GElf_Shdr *header, GElf_Shdr *patched)
{
    return header->sh_type == SHT_RELA && !(header->sh_flags & SHF_ALLOC) &&
           gelf_getshdr(elf_getscn(elf, header->sh_info), patched) &&
           kp_is_live_section(elf, patched);
}

bool kp_has_link_relocations(Elf *elf)
{
    GElf_Shdr header, patched;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && is_from_link(elf, &header, &patched))
            return kp_find_symbol_table(elf, SHT_SYMTAB).count > 0;
    return false;
}

void kp_read_code_references(Elf *elf, kp_code_references *references)
{
    reader in = {processor_of(elf) == EM_X86_64, kp_find_symbol_table(elf, SHT_SYMTAB),
                 .references = references};
    bool has_all = kp_has_link_relocations(elf);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA ||
            (has_all && !is_from_link(elf, &header, &in.patched)))
            continue;
        in.code = elf_getdata(elf_getscn(elf, header.sh_info), NULL);
        Elf_Data *entries = elf_getdata(section, NULL);
        GElf_Rela entry;
        for (int i = 0; entries && gelf_getrela(entries, i, &entry); i++)
            (has_all ? add_link_relocation : add_load_relocation)(&in, &entry);
    }
}
