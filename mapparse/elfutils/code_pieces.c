#include "mapparse/elfutils/code_pieces.h"

#include "base/search.h"
#include "mapparse/scan.h"

#include <string.h>

enum { RANK_LOCAL, RANK_GLOBAL, RANK_MAIN, RANK_ID };

static uint64_t thread_base_of(Elf *elf)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_TLS)
            return segment.p_vaddr;
    return 0;
}

kp_symbol_table kp_find_symbol_table(Elf *elf, uint32_t type)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != type)
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        if (data)
            return (kp_symbol_table){data, data->d_size / gelf_fsize(elf, ELF_T_SYM, 1, EV_CURRENT),
                                     header.sh_link, thread_base_of(elf)};
    }
    return (kp_symbol_table){0};
}

bool kp_defined_symbol(const kp_symbol_table *table, size_t index, GElf_Sym *symbol)
{
    if (index >= table->count || !gelf_getsym(table->data, (int)index, symbol) ||
        symbol->st_shndx == SHN_UNDEF || symbol->st_shndx == SHN_ABS)
        return false;
    if (GELF_ST_TYPE(symbol->st_info) == STT_TLS)
        symbol->st_value += table->thread_base;
    return true;
}

static const char *section_name(Elf *elf, const GElf_Shdr *header)
{
    size_t names;
    const char *name =
        elf_getshdrstrndx(elf, &names) ? NULL : elf_strptr(elf, names, header->sh_name);
    return name ? name : "";
}

static bool is_hook_list(Elf *elf, const GElf_Shdr *header)
{
    const char *name = section_name(elf, header);
    return header->sh_type == SHT_INIT_ARRAY || header->sh_type == SHT_PREINIT_ARRAY ||
           header->sh_type == SHT_FINI_ARRAY || !strcmp(name, ".ctors") || !strcmp(name, ".dtors");
}

bool kp_is_live_section(Elf *elf, const GElf_Shdr *header)
{
    static const char *const bystanders[] = {".eh_frame", ".eh_frame_hdr", ".gcc_except_table",
                                             ".sframe",   ".got",          ".got.plt"};
    const char *name = section_name(elf, header);
    for (size_t i = 0; i < KP_COUNT(bystanders); i++)
        if (strcmp(name, bystanders[i]) == 0)
            return false;
    return (header->sh_flags & SHF_ALLOC) &&
           (header->sh_type == SHT_PROGBITS || is_hook_list(elf, header));
}

static void add_symbols(Elf *elf, kp_pieces *known)
{
    kp_symbol_table table = kp_find_symbol_table(elf, SHT_SYMTAB);
    for (size_t i = 0; i < table.count; i++) {
        GElf_Sym symbol;
        GElf_Shdr home;
        if (!kp_defined_symbol(&table, i, &symbol) || symbol.st_size == 0 ||
            (gelf_getshdr(elf_getscn(elf, symbol.st_shndx), &home) && home.sh_type == SHT_NOBITS))
            continue;
        const char *name = elf_strptr(elf, table.names, symbol.st_name);
        uint32_t rank = GELF_ST_BIND(symbol.st_info) == STB_LOCAL ? RANK_LOCAL : RANK_GLOBAL;
        if (name && name[0])
            KP_PUSH(known, (kp_piece){symbol.st_value, symbol.st_value + symbol.st_size, name,
                                      strcmp(name, "main") == 0 ? RANK_MAIN : rank});
    }
}

/* Finds IDs by their bytes, since link-time optimisation may rename or drop their symbols. */
static void add_ids(Elf_Scn *section, uint64_t address, kp_pieces *known)
{
    const uint64_t magic = KP_RECORD_MAGIC;
    Elf_Data *data = elf_getdata(section, NULL);
    if (!data || !data->d_buf)
        return;
    const unsigned char *bytes = data->d_buf, *end = bytes + data->d_size;
    for (const unsigned char *at = bytes;
         (at = kp_find_bytes(at, (size_t)(end - at), &magic, sizeof magic)); at++) {
        uint64_t start = address + (uint64_t)(at - bytes);
        kp_piece piece = {start, start + KP_RECORD_SIZE, .rank = RANK_ID, .is_id = true};
        if (end - at >= KP_RECORD_SIZE && kp_decode_record(at, &piece.id))
            KP_PUSH(known, piece);
    }
}

static int compare_pieces(const void *a, const void *b)
{
    const kp_piece *left = a, *right = b;
    if (left->start != right->start)
        return KP_ORDER(left->start, right->start);
    if (left->rank != right->rank || !left->symbol || !right->symbol)
        return KP_ORDER(right->rank, left->rank);
    return strcmp(left->symbol, right->symbol);
}

typedef struct cutter {
    const kp_pieces *known;
    const kp_guids *targets;
    size_t next_known, next_target;
} cutter;

/* The piece of the section that starts at `start`. */
static kp_piece cut_one(cutter *cut, const kp_piece *section, uint64_t start)
{
    const kp_pieces *known = cut->known;
    while (cut->next_known < known->count && known->items[cut->next_known].start < start)
        cut->next_known++;
    while (cut->next_target < cut->targets->count && cut->targets->items[cut->next_target] <= start)
        cut->next_target++;
    const kp_piece *next = cut->next_known < known->count ? &known->items[cut->next_known] : NULL;
    kp_piece piece = {start, section->end};
    if (next && next->start == start) {
        piece = *next;
    } else {
        if (next && next->start < piece.end)
            piece.end = next->start;
        if (cut->next_target < cut->targets->count &&
            cut->targets->items[cut->next_target] < piece.end)
            piece.end = cut->targets->items[cut->next_target];
    }
    if (piece.end > section->end || piece.end <= start)
        piece.end = section->end;
    piece.is_code = section->is_code;
    piece.is_hook_list = section->is_hook_list;
    return piece;
}

void kp_cut_into_pieces(Elf *elf, const kp_guids *targets, kp_pieces *pieces)
{
    kp_pieces sections = {0}, known = {0};
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || !kp_is_live_section(elf, &header))
            continue;
        KP_PUSH(&sections, (kp_piece){header.sh_addr, header.sh_addr + header.sh_size,
                                      .is_code = header.sh_flags & SHF_EXECINSTR,
                                      .is_hook_list = is_hook_list(elf, &header)});
        add_ids(section, header.sh_addr, &known);
    }
    add_symbols(elf, &known);
    KP_SORT(&sections, compare_pieces);
    KP_SORT(&known, compare_pieces);
    cutter cut = {&known, targets};
    uint64_t at = 0;
    KP_EACH (section, &sections)
        for (at = at > section->start ? at : section->start; at < section->end;) {
            kp_piece piece = cut_one(&cut, section, at);
            KP_PUSH(pieces, piece);
            at = piece.end;
        }
    free(sections.items);
    free(known.items);
}

static int compare_address(const void *key, const void *item)
{
    uint64_t address = *(const uint64_t *)key;
    const kp_piece *piece = item;
    return address < piece->start ? -1 : address >= piece->end;
}

uint32_t kp_piece_at(const kp_pieces *pieces, uint64_t address)
{
    if (pieces->count == 0)
        return KP_NONE;
    const kp_piece *piece =
        bsearch(&address, pieces->items, pieces->count, sizeof *piece, compare_address);
    return piece ? (uint32_t)(piece - pieces->items) : KP_NONE;
}
