/* The rows that lld, mold and wasm-ld have in common: some numbers, then a name whose indentation
 * tells what it is. Nothing dead is listed.
 *
 *     4810  4810  10  16 .rodata                          an output section
 *     4810  4810  10  16         ids.o:(.rodata.FILE_A)   an input section
 *     4810  4810  10   1                 FILE_A           a symbol
 */
#pragma once

#include "mapparse/dialect.h"

/* Leaves what follows the numbers in `*rest`. */
bool kp_take_numbers(kp_span *rest, int numbers);

/* `numbers` is how many come before the name. */
void kp_read_indented_row(kp_map_reader *reader, kp_span line, int numbers);

/* Whether this is the row of .shstrtab, which follows every section that is loaded. */
bool kp_is_section_names_row(kp_span line, int numbers);
