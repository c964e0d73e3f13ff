#include "mapparse/indented_rows.h"

bool kp_take_numbers(kp_span *rest, int numbers)
{
    for (int i = 0; i < numbers; i++)
        if (!kp_is_number(kp_take_field(rest)))
            return false;
    return true;
}

static void read_section(kp_map_reader *reader, kp_span line, int numbers)
{
    kp_span name = kp_span_after_last((kp_span){line.start, line.end - 1}, '(');
    if (kp_match_section(&reader->filter, &name) && kp_take_numbers(&line, numbers))
        kp_found_live(reader, name);
}

static void read_symbol(kp_map_reader *reader, kp_span line, int numbers)
{
    kp_span name = kp_span_after_last(line, ' ');
    if (kp_match_symbol(&reader->filter, &name) && kp_take_numbers(&line, numbers) &&
        kp_span_starts(line, "                ") && kp_take_field(&line).start == name.start)
        kp_found_live(reader, name);
}

void kp_read_indented_row(kp_map_reader *reader, kp_span line, int numbers)
{
    if (line.end[-1] == ')')
        read_section(reader, line, numbers);
    else
        read_symbol(reader, line, numbers);
}

bool kp_is_section_names_row(kp_span line, int numbers)
{
    return line.end[-1] == 'b' && kp_take_numbers(&line, numbers) && kp_span_is(line, " .shstrtab");
}
