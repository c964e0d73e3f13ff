/* The symbol table of an ELF file. A file of another format has none here. */
#pragma once

#include "mapparse/executable.h"

typedef struct kp_elf_symbol {
    const char *name; /* valid during the call */
    bool is_function;
    bool is_unresolved; /* it is needed, and the link saw no definition of it */
    uint64_t size;
    uint64_t offset; /* in the file; meaningless for a variable that starts as zeros */
} kp_elf_symbol;

typedef void kp_symbol_visitor(void *context, const kp_elf_symbol *symbol);

/* Visits what the file defines. False if it has no symbol table. */
bool kp_each_elf_symbol(const kp_executable *executable, kp_symbol_visitor *visit, void *context);

/* Visits what the file exports, and what is unresolved in it. */
void kp_each_dynamic_symbol(const kp_input *input, kp_symbol_visitor *visit, void *context);
