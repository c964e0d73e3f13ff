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

/* ld takes x86's underscores off itself, unless it is told --no-demangle. */
static bool shows_bare_names(const kp_map_reader *reader, kp_span line)
{
    kp_span name = kp_span_after_last(line, ' ');
    return (kp_span_is(name, "mainCRTStartup") || kp_match_symbol(&reader->filter, &name)) &&
           kp_is_gnu_address(kp_take_field(&line)) && kp_take_field(&line).start == name.start;
}

static void read_row(kp_map_reader *reader, kp_span line)
{
    if (!reader->in_layout) {
        reader->in_layout = *line.start == '.';
        /* C calls it __ImageBase, so it shows how this target spells C names. */
        if (assigns(line, "___ImageBase"))
            reader->underscore = KP_UNDERSCORE;
    } else if (reader->underscore == KP_UNDERSCORE && shows_bare_names(reader, line)) {
        reader->underscore = KP_NO_UNDERSCORE;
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
