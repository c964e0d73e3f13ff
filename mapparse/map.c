#include "mapparse/map.h"

#include "base/text.h"

static const kp_dialect *const dialects[] = {
    &kp_gnu_ld_dialect, &kp_gold_dialect, &kp_lld_dialect, &kp_mold_dialect, NULL,
};

const char *kp_map_label(const char *path)
{
    return kp_equal(path, "-") ? "standard input" : path;
}

static const kp_dialect *dialect_opened_by(kp_span line)
{
    for (size_t i = 0; dialects[i]; i++)
        if (dialects[i]->opens(line))
            return dialects[i];
    return NULL;
}

static bool opens_another_map(const kp_dialect *current, kp_span line)
{
    const kp_dialect *other = dialect_opened_by(line);
    return other && (other->opens_once || other->read_row != current->read_row);
}

static void refuse_unknown(kp_place place, bool empty, kp_diag *diag)
{
    if (empty) {
        kp_fail(diag, place, "the map is empty");
    } else {
        kp_buffer linkers = {0};
        for (size_t i = 0; dialects[i]; i++)
            kp_append_format(&linkers, "%s%s", i ? ", " : "", dialects[i]->linker);
        kp_fail(diag, place, "this is not a map that keapack knows, or it is cut off at its start");
        kp_detail(diag, "known maps: %s", kp_buffer_text(&linkers));
        kp_buffer_free(&linkers);
    }
    kp_set_cure(diag, "link again with -Wl,-Map=FILE, or leave out --map: the executable alone "
                      "(--exe) serves any linker");
}

static const kp_dialect *read_lines(kp_lines *lines, kp_map_reader *reader, kp_diag *diag)
{
    const char *path = lines->input.path;
    const kp_dialect *dialect = NULL;
    size_t number = 0;
    for (kp_span line; kp_next_line(lines, &line, diag);) {
        number++;
        if (line.start == line.end)
            continue;
        if (!dialect) {
            dialect = dialect_opened_by(line);
        } else if (reader->ended && opens_another_map(dialect, line)) {
            kp_fail(diag, KP_AT(path, number), "a second map starts here");
            kp_set_cure(diag, "give each map with a --map of its own");
            return NULL;
        } else {
            dialect->read_row(reader, line);
            reader->ended = reader->ended || dialect->ends(line);
        }
    }
    if (lines->failed)
        return NULL;
    if (!dialect) {
        refuse_unknown(KP_IN(path), number == 0, diag);
    } else if (!reader->ended) {
        kp_fail(diag, KP_AT(path, number), "this %s map is cut off: it ends before its %s row",
                dialect->linker, dialect->end_marker);
        kp_set_cure(diag, "link again, and check that the link succeeds and the disk has room");
        return NULL;
    }
    return dialect;
}

const kp_dialect *kp_read_map(const char *path, kp_strings prefixes, kp_pool *live, kp_diag *diag)
{
    kp_lines lines;
    if (!kp_lines_open(&lines, path, diag))
        return NULL;
    kp_map_reader reader = {.sieve = kp_sieve_for(prefixes), .live = live};
    const kp_dialect *dialect = read_lines(&lines, &reader, diag);
    kp_buffer_free(&reader.held);
    kp_lines_close(&lines);
    return dialect;
}
