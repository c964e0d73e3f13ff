/* wasm-ld's map: lld's rows, where whatever is not data has "-" for an address. */
#include "mapparse/indented_rows.h"

enum { NUMBERS = 3 };

static bool opens(kp_span line)
{
    return line.end[-1] == 'l' && kp_fields_are(line, "Addr Off Size Out In Symbol");
}

/* Custom sections follow the data, except the one that starts a shared module. */
static bool ends(kp_span line)
{
    return line.end[-1] == ')' && kp_span_is(kp_take_field(&line), "-") &&
           kp_take_numbers(&line, NUMBERS - 1) && kp_span_skip(&line, " CUSTOM(") &&
           !kp_span_starts(line, "dylink");
}

static void read_row(kp_map_reader *reader, kp_span line)
{
    kp_read_indented_row(reader, line, NUMBERS);
}

const kp_dialect kp_wasm_ld_dialect = {
    .linker = "wasm-ld",
    .map_flag = "-Wl,-Map=FILE",
    .compile_flags = "-ffunction-sections -fdata-sections",
    .strip_flags = "-Wl,--gc-sections",
    .end_marker = "CUSTOM(...)",
    .end_condition = "without --strip-all",
    .opens = opens,
    .opens_once = true,
    .ends = ends,
    .read_row = read_row,
};
