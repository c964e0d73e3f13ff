#include "mapparse/gnu_rows.h"

bool kp_is_gnu_address(kp_span field)
{
    return kp_span_size(field) >= strlen("0x00000000") && kp_span_starts(field, "0x") &&
           kp_is_number(field);
}

/* Whether "ADDRESS SIZE FILE" is of a section in the image. Discarded sections are listed before
 * the dialect shows, so address 0 is real here, except in whatever follows the end marker. */
static bool is_placed(const kp_map_reader *reader, kp_span rest)
{
    kp_span address = kp_take_field(&rest), size = kp_take_field(&rest);
    if (!kp_is_gnu_address(address) || !kp_is_number(size) || kp_span_is(size, "0x0"))
        return false;
    return !reader->ended ||
           !(kp_span_is(address, "0x00000000") || kp_span_is(address, "0x0000000000000000"));
}

static void read_section(kp_map_reader *reader, kp_span rest)
{
    kp_span name = kp_take_field(&rest);
    if (!kp_match_section(&reader->filter, &name))
        return;
    if (rest.start == rest.end)
        kp_append(&reader->held, name.start, kp_span_size(name));
    else if (is_placed(reader, rest))
        kp_found_live(reader, name);
}

static void read_symbol(kp_map_reader *reader, kp_span line)
{
    kp_span name = kp_span_after_last(line, ' '), before = {line.start, name.start};
    if (kp_match_decorated(&reader->filter, reader->underscore, &name) &&
        kp_is_gnu_address(kp_take_field(&before)) && kp_span_size(kp_take_field(&before)) == 0)
        kp_found_live(reader, name);
}

void kp_read_gnu_row(kp_map_reader *reader, kp_span line)
{
    kp_buffer *held = &reader->held;
    if (held->size > 0) {
        if (is_placed(reader, line))
            kp_found_live(reader, (kp_span){held->data, held->data + held->size});
        kp_truncate(held, 0);
    }
    if (kp_span_starts(line, " ."))
        read_section(reader, line);
    else if (kp_span_starts(line, "  "))
        read_symbol(reader, line);
}

bool kp_is_gnu_output_row(kp_span line)
{
    return kp_span_starts(line, "OUTPUT(") && line.end[-1] == ')';
}
