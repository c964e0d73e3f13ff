/* An ELF file's loaded bytes, cut into pieces: functions, tables, IDs and what lies between. */
#pragma once

#include "base/table.h"
#include "mapparse/record.h"

#include <gelf.h>

typedef struct kp_piece {
    uint64_t start, end;
    const char *symbol; /* NULL for what has none, such as a literal; lives as long as the Elf */
    uint32_t rank;      /* of several symbols at one address, the highest names the piece */
    bool is_code, is_id;
    bool is_hook_list; /* of constructors or destructors */
    kp_id id;
} kp_piece;

/* In address order, without overlaps. */
typedef KP_ARRAY(kp_piece) kp_pieces;

typedef struct kp_symbol_table {
    Elf_Data *data;
    size_t count, names; /* `names` is a section's index */
    uint64_t thread_base;
} kp_symbol_table;

/* `type` is SHT_SYMTAB or SHT_DYNSYM. Empty if the file has none. */
kp_symbol_table kp_find_symbol_table(Elf *elf, uint32_t type);

/* False unless the file defines it. A thread's variable gets the address of its first value. */
bool kp_defined_symbol(const kp_symbol_table *table, size_t index, GElf_Sym *symbol);

/* Whether a section is loaded, and its references keep their targets alive. */
bool kp_is_live_section(Elf *elf, const GElf_Shdr *header);

/* What has no symbol is cut at each of the sorted `targets`: something starts there. */
void kp_cut_into_pieces(Elf *elf, const kp_guids *targets, kp_pieces *pieces);

/* KP_NONE outside them all. */
uint32_t kp_piece_at(const kp_pieces *pieces, uint64_t address);
