/* From an address to its source line and the functions inlined there, by DWARF. */
#pragma once

#include "mapparse/chain.h"

#include <libelf.h>

typedef struct kp_code_lines kp_code_lines;

/* Never fails: without debug information, nothing is found. */
kp_code_lines *kp_open_code_lines(Elf *elf);
void kp_close_code_lines(kp_code_lines *lines);

/* Appends a step for each function inlined at the address, outermost first, and returns the place
 * in the innermost. Paths below the current folder are relative to it. */
kp_place kp_locate_code(kp_code_lines *lines, uint64_t address, kp_code_chain *chain,
                        kp_arena *arena);
