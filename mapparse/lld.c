/* The map of LLVM's lld, for ELF. */
#include "mapparse/indented_rows.h"

enum { NUMBERS = 4 };

static bool opens(kp_span line)
{
    return line.end[-1] == 'l' && kp_fields_are(line, "VMA LMA Size Align Out In Symbol");
}

static bool ends(kp_span line)
{
    return kp_is_section_names_row(line, NUMBERS);
}

static void read_row(kp_map_reader *reader, kp_span line)
{
    kp_read_indented_row(reader, line, NUMBERS);
}

const kp_dialect kp_lld_dialect = {
    .linker = "lld",
    .map_flag = "-Wl,-Map=FILE",
    .compile_flags = "-ffunction-sections -fdata-sections",
    .strip_flags = "-Wl,--gc-sections",
    .end_marker = ".shstrtab",
    .opens = opens,
    .opens_once = true,
    .ends = ends,
    .read_row = read_row,
};
