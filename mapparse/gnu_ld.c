/* GNU ld's map: archive members, discarded sections, memory regions, the layout, OUTPUT(...). */
#include "mapparse/gnu_rows.h"

/* The last of the memory regions. */
static bool opens(kp_span line)
{
    return kp_span_starts(line, "*default* ") && kp_span_is(kp_take_field(&line), "*default*") &&
           kp_is_gnu_address(kp_take_field(&line));
}

static bool ends(kp_span line)
{
    return kp_span_starts(line, "OUTPUT(") && line.end[-1] == ')';
}

const kp_dialect kp_gnu_ld_dialect = {
    .linker = "GNU ld",
    .strip_flags = "-Wl,--gc-sections",
    .end_marker = "OUTPUT(...)",
    .opens = opens,
    .opens_once = true,
    .ends = ends,
    .read_row = kp_read_gnu_row,
};
