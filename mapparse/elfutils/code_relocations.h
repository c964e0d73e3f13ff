/* Which address refers to which, from the relocations of x86-64 and AArch64. */
#pragma once

#include "mapparse/elfutils/code_pieces.h"

typedef enum kp_target_kind {
    KP_TARGET_EXACT,      /* at a symbol, or a pointer in a table */
    KP_TARGET_COMPUTED,   /* code's address of something static, perhaps with an index folded in */
    KP_TARGET_FROM_TABLE, /* too far by the distance of the site from the start of its table */
} kp_target_kind;

typedef struct kp_code_reference {
    uint64_t site, target;
    kp_target_kind kind;
} kp_code_reference;

typedef KP_ARRAY(kp_code_reference) kp_code_references;

bool kp_knows_processor(Elf *elf);

/* Whether the file was linked with --emit-relocs, and not stripped. */
bool kp_has_link_relocations(Elf *elf);

/* Without those relocations, finds only the pointers that the loader adjusts. */
void kp_read_code_references(Elf *elf, kp_code_references *references);
