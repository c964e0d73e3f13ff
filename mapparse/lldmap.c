/* lld-link's /lldmap, which is also what lld writes for MinGW. It has the rows of lld for ELF,
 * with C++ names spelled out as declarations. It names no target, and has no end marker. */
#include "mapparse/indented_rows.h"

enum { NUMBERS = 3 };

static bool opens(kp_span line)
{
    return *line.start == 'A' && kp_fields_are(line, "Address Size Align Out In Symbol");
}

static bool is_symbol_row(kp_span line)
{
    return kp_take_numbers(&line, NUMBERS) && kp_span_starts(line, "                ");
}

static void read_row(kp_map_reader *reader, kp_span line)
{
    if (line.end[-1] == ')') {
        kp_read_indented_row(reader, line, NUMBERS);
        return;
    }
    kp_span word = kp_span_after_last(line, ' '), name = word;
    while (kp_span_skip(&name, "*") || kp_span_skip(&name, "&"))
        continue;
    if (kp_match_symbol(&reader->filter, &name)) {
        if (is_symbol_row(line))
            kp_found_live(reader, name);
    } else if (kp_match_decorated(&reader->filter, KP_UNDERSCORE, &name)) {
        if (is_symbol_row(line)) {
            kp_append(&reader->held, name.start, kp_span_size(name));
            kp_append(&reader->held, " ", 1);
        }
    } else if (kp_span_is(word, ".pdata") && !is_symbol_row(line)) {
        reader->has_unwind_table = true;
    }
}

/* Names with an underscore are IDs on x86 alone, the one target that never has an unwind table. */
static void finish(kp_map_reader *reader)
{
    if (reader->has_unwind_table || reader->held.size == 0)
        return;
    kp_span names = {reader->held.data, reader->held.data + reader->held.size - 1};
    while (names.start < names.end)
        kp_found_live(reader, kp_take_field(&names));
}

const kp_dialect kp_lldmap_dialect = {
    .linker = "lld-link",
    .map_flag = "/lldmap:FILE",
    .compile_flags = "/Gy /Gw (MinGW: -ffunction-sections -fdata-sections)",
    .strip_flags = "/OPT:REF (MinGW: -Wl,--gc-sections)",
    .opens = opens,
    .opens_once = true,
    .read_row = read_row,
    .finish = finish,
};
