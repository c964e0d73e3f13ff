/* The headers of an ELF file of 32 or 64 bits, in either byte order. */
#pragma once

#include "mapparse/window.h"

#define KP_ELF_MAGIC "\177ELF"

typedef struct kp_elf_segment {
    uint32_t type;
    uint64_t address;
    kp_extent bytes;
} kp_elf_segment;

typedef struct kp_elf_section {
    uint32_t type, link;
    uint64_t flags, address;
    kp_extent bytes;
} kp_elf_section;

typedef struct kp_elf {
    kp_window file;
    unsigned word; /* the size of an address: 4 or 8 */
    unsigned type, machine;
    KP_ARRAY(kp_elf_segment) segments;
    KP_ARRAY(kp_elf_section) sections;
} kp_elf;

/* Reads only the first header, and allocates nothing. False unless that is a whole ELF header. */
bool kp_elf_identify(kp_elf *elf, const kp_input *input);

/* Fills in both tables. False if one is cut off. What they point to may still be. */
bool kp_elf_read_tables(kp_elf *elf);
void kp_elf_free(kp_elf *elf);

/* A copy of that part of the file with a NUL after it, to be freed. NULL if it is not all there. */
char *kp_elf_read_strings(const kp_elf *elf, kp_extent bytes);
