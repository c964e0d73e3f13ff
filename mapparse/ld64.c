/* The map of Apple's ld64 and ld-prime, and of ld64.lld. A name runs to the end of its line.
 *
 *     0x1000005D0  0x00000018  [  3] _FILE_A
 *     0x100000600  0x00000007  [  1] literal string: _FILE_B
 *     # Dead Stripped Symbols:
 *     <<dead>>     0x00000018  [  3] _FILE_C
 */
#include "mapparse/dialect.h"

#define DEAD_HEADING "# Dead Stripped Symbols:"

static bool opens(kp_span line)
{
    return kp_span_starts(line, "# Path: ");
}

static bool ends(kp_span line)
{
    return kp_span_is(line, DEAD_HEADING);
}

/* ld-prime's rows for reaching a symbol, which may be another module's. */
static bool is_indirection(kp_span line)
{
    return kp_span_ends(line, ".got") || kp_span_ends(line, ".stub");
}

static void read_row(kp_map_reader *reader, kp_span line)
{
    const char *bracket =
        kp_span_starts(line, "0x") ? memchr(line.start, ']', kp_span_size(line)) : NULL;
    if (!bracket)
        return;
    kp_span name = {bracket, line.end};
    if (kp_span_skip(&name, "] _") && kp_match_symbol(&reader->filter, &name) &&
        !is_indirection(line))
        kp_found_live(reader, name);
}

const kp_dialect kp_ld64_dialect = {
    .linker = "Mach-O ld",
    .map_flag = "-Wl,-map,FILE",
    .compile_flags = "-fvisibility=hidden",
    .strip_flags = "-Wl,-dead_strip",
    .end_marker = "\"" DEAD_HEADING "\"",
    .end_condition = "with -Wl,-dead_strip",
    .opens = opens,
    .opens_once = true,
    .ends = ends,
    .read_row = read_row,
};
