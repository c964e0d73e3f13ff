/* GNU ld's map: archive members, discarded sections, memory regions, the layout, OUTPUT(...). */
#include "mapparse/gnu_rows.h"

/* The last of the memory regions. */
static bool opens(kp_span line)
{
    return kp_span_starts(line, "*default* ") && kp_span_is(kp_take_field(&line), "*default*") &&
           kp_is_gnu_address(kp_take_field(&line));
}

static void read_row(kp_map_reader *reader, kp_span line)
{
    if (!reader->in_layout) {
        reader->in_layout = *line.start == '.';
        if (kp_mingw_dialect.opens(line))
            reader->dialect = &kp_mingw_dialect;
    }
    kp_read_gnu_row(reader, line);
}

const kp_dialect kp_gnu_ld_dialect = {
    .linker = "GNU ld",
    .map_flag = "-Wl,-Map=FILE",
    .compile_flags = "-ffunction-sections -fdata-sections",
    .strip_flags = "-Wl,--gc-sections",
    .end_marker = "OUTPUT(...)",
    .opens = opens,
    .opens_once = true,
    .ends = kp_is_gnu_output_row,
    .read_row = read_row,
};
