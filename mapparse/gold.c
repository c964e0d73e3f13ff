/* gold's map: archive members, discarded sections, then the layout, down to .shstrtab. */
#include "mapparse/gnu_rows.h"

enum { ADDRESS_COLUMN = 16 };

/* The first output section: unlike a discarded section, its row names no file. GNU ld's memory
 * regions look the same, but have their address further right. */
static bool opens(kp_span line)
{
    if (kp_span_size(line) <= ADDRESS_COLUMN || line.start[ADDRESS_COLUMN] != '0')
        return false;
    kp_span rest = {line.start + ADDRESS_COLUMN, line.end};
    if (*line.start == ' ' && !kp_span_starts(kp_span_after_last(rest, ' '), "0x"))
        return false;
    if (!kp_is_gnu_address(kp_take_field(&rest)) || !kp_is_number(kp_take_field(&rest)))
        return false;
    return *line.start != ' ' || rest.start == rest.end;
}

static bool ends(kp_span line)
{
    return kp_span_starts(line, ".shstrtab ");
}

const kp_dialect kp_gold_dialect = {
    .linker = "gold",
    .map_flag = "-Wl,-Map=FILE",
    .compile_flags = "-ffunction-sections -fdata-sections",
    .strip_flags = "-Wl,--gc-sections",
    .end_marker = ".shstrtab",
    .opens = opens,
    .ends = ends,
    .read_row = kp_read_gnu_row,
};
