/* GNU ld's map for Windows. The layout starts by assigning the fields of the PE header. */
#include "mapparse/gnu_rows.h"

static bool assigns(kp_span line, const char *symbol)
{
    return kp_is_gnu_address(kp_take_field(&line)) && kp_span_is(kp_take_field(&line), symbol) &&
           kp_span_is(kp_take_field(&line), "=");
}

static bool opens(kp_span line)
{
    return assigns(line, "__image_base__");
}

static void read_row(kp_map_reader *reader, kp_span line)
{
    if (!reader->in_layout) {
        reader->in_layout = *line.start == '.';
        /* C calls it __ImageBase, so it shows how this target spells C names. */
        if (assigns(line, "___ImageBase"))
            reader->underscore = KP_UNDERSCORE;
    }
    kp_read_gnu_row(reader, line);
}

const kp_dialect kp_mingw_dialect = {
    .linker = "MinGW ld",
    .map_flag = "-Wl,-Map=FILE",
    .compile_flags = "-ffunction-sections -fdata-sections -fno-asynchronous-unwind-tables",
    .strip_flags = "-Wl,--gc-sections",
    .end_marker = "OUTPUT(...)",
    .opens = opens,
    .ends = kp_is_gnu_output_row,
    .read_row = read_row,
};
