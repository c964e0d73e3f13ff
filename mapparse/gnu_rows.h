/* The rows that GNU ld and gold have in common:
 *
 *      .data.FILE_A   0x0000000000004008        0x4 ids.o       an input section
 *      .rodata.FILE_WITH_A_LONG_NAME                            the same, wrapped
 *                     0x0000000000002000        0x4 ids.o
 *                     0x0000000000002000                FILE_B  a symbol, unless LTO made it local
 */
#pragma once

#include "mapparse/dialect.h"

/* Addresses are padded to the target's width, which sets them apart from other numbers. */
bool kp_is_gnu_address(kp_span field);

void kp_read_gnu_row(kp_map_reader *reader, kp_span line);

/* GNU ld's end marker, for every target. */
bool kp_is_gnu_output_row(kp_span line);
