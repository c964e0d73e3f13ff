/* The /map of Microsoft's link.exe and of lld-link: sections, public symbols, static symbols.
 * LTO moves IDs among the static ones, and nothing follows those. Nothing dead is listed.
 *
 *      0002:00000000 000000b8H .rdata             DATA
 *      0001:00000010       main       0000000140001010 f   main.obj
 *      0002:00000010       FILE_A     0000000140002010     ids.obj
 */
#include "mapparse/dialect.h"

enum { COLON_COLUMN = 5, PLACE_WIDTH = 14, LENGTH_END = 24 };

static bool has_place(kp_span line)
{
    return kp_span_size(line) > LENGTH_END && line.start[COLON_COLUMN] == ':' &&
           *line.start == ' ' && line.start[PLACE_WIDTH] == ' ';
}

static bool is_section_row(kp_span line)
{
    return has_place(line) && line.start[LENGTH_END - 1] == 'H' &&
           kp_is_number((kp_span){line.start + PLACE_WIDTH + 1, line.start + LENGTH_END - 1});
}

/* Only x86 has underscores, and only x86 has no unwind table. */
static void read_section(kp_map_reader *reader, kp_span line)
{
    kp_span rest = {line.start + LENGTH_END, line.end};
    if (kp_span_starts(line, " 0001:"))
        reader->has_unwind_table = false;
    if (kp_span_is(kp_take_field(&rest), ".pdata"))
        reader->has_unwind_table = true;
}

/* A global variable of C++ is "?NAME@@3TYPE". */
static bool match_mangled(const kp_id_filter *filter, kp_span *name)
{
    const char *at = memchr(name->start, '@', kp_span_size(*name));
    if (!at || !kp_span_starts((kp_span){at, name->end}, "@@3"))
        return false;
    name->end = at;
    return kp_match_symbol(filter, name);
}

static bool fits_32_bits(kp_span address)
{
    return kp_span_size(address) <= strlen("00000000") || kp_span_starts(address, "00000000");
}

static void read_symbol(kp_map_reader *reader, kp_span line)
{
    kp_span rest = {line.start + PLACE_WIDTH, line.end}, name = kp_take_field(&rest);
    const kp_id_filter *filter = &reader->filter;
    bool underscored =
        !reader->has_unwind_table && kp_match_decorated(filter, KP_UNDERSCORE, &name);
    if (!underscored &&
        !(kp_span_skip(&name, "?") ? match_mangled(filter, &name) : kp_match_symbol(filter, &name)))
        return;
    kp_span address = kp_take_field(&rest);
    bool is_absolute = kp_span_starts(line, " 0000:"), is_function = kp_span_starts(rest, " f ");
    if (kp_is_number(address) && !is_absolute && !is_function &&
        (!underscored || fits_32_bits(address)))
        kp_found_live(reader, name);
}

static void read_row(kp_map_reader *reader, kp_span line)
{
    if (is_section_row(line))
        read_section(reader, line);
    else if (has_place(line))
        read_symbol(reader, line);
}

const kp_dialect kp_link_exe_dialect = {
    .linker = "link.exe or lld-link",
    .map_flag = "/MAP:FILE",
    .compile_flags = "/Gy /Gw",
    .strip_flags = "/OPT:REF",
    .opens = is_section_row,
    .read_row = read_row,
};
