#include "mapparse/map.h"

#include "base/text.h"

/* MinGW's map starts like GNU ld's, and gnu_ld.c switches to that dialect. */
static const kp_dialect *const dialects[] = {
    &kp_gnu_ld_dialect, &kp_gold_dialect,     &kp_lld_dialect,
    &kp_mold_dialect,   &kp_link_exe_dialect, &kp_lldmap_dialect,
    &kp_ld64_dialect,   &kp_wasm_ld_dialect,  NULL,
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

static bool always_ends(const kp_dialect *dialect)
{
    return dialect->end_marker && !dialect->end_condition;
}

static bool opens_another_map(const kp_map_reader *reader, kp_span line)
{
    const kp_dialect *current = reader->dialect;
    if (!reader->ended && always_ends(current))
        return false;
    const kp_dialect *other = dialect_opened_by(line);
    if (!other || other->opens_once)
        return other != NULL;
    /* What opens gold's map is an ordinary row in GNU ld's. */
    return other != current &&
           !(other == &kp_gold_dialect && current->ends == kp_gnu_ld_dialect.ends);
}

static void refuse_unknown(kp_place place, bool empty, kp_diag *diag)
{
    if (empty) {
        kp_fail(diag, place, "the map is empty");
    } else {
        kp_fail(diag, place, "this is not a map that keapack knows, or it is cut off at its start");
        for (size_t i = 0; dialects[i]; i++)
            kp_detail(diag, "%s writes one with %s", dialects[i]->linker, dialects[i]->map_flag);
    }
    kp_set_cure(diag, "link again with the linker's map flag, such as -Wl,-Map=FILE, or leave out "
                      "--map: the executable alone (--exe) serves any linker");
}

static bool read_lines(kp_lines *lines, kp_map_reader *reader, kp_diag *diag)
{
    const char *path = lines->input.path;
    size_t number = 0;
    for (kp_span line; kp_next_line(lines, &line, diag);) {
        number++;
        if (line.start == line.end)
            continue;
        const kp_dialect *dialect = reader->dialect;
        if (!dialect) {
            reader->dialect = dialect_opened_by(line);
        } else if (opens_another_map(reader, line)) {
            kp_fail(diag, KP_AT(path, number), "a second map starts here");
            return kp_cure(diag, "give each map with a --map of its own");
        } else {
            dialect->read_row(reader, line);
            reader->ended = reader->ended || (dialect->ends && dialect->ends(line));
        }
    }
    if (lines->failed)
        return false;
    const kp_dialect *dialect = reader->dialect;
    if (!dialect) {
        refuse_unknown(KP_IN(path), number == 0, diag);
        return false;
    }
    if (!reader->ended && always_ends(dialect)) {
        kp_fail(diag, KP_AT(path, number), "this %s map is cut off: it ends before its %s row",
                dialect->linker, dialect->end_marker);
        return kp_cure(diag,
                       "link again with %s, and check that the link succeeds and the disk has room",
                       dialect->map_flag);
    }
    if (dialect->finish)
        dialect->finish(reader);
    return true;
}

static bool may_stand_alone(const kp_dialect *dialect, const char *label, kp_map_use use,
                            kp_diag *diag)
{
    if (dialect->end_marker) {
        kp_fail(diag, KP_IN(label), "this %s map may be cut off: it has no %s row", dialect->linker,
                dialect->end_marker);
        return kp_cure(diag, "run in the project with --exe FILE, or link again %s",
                       dialect->end_condition);
    }
    bool trusted = use == KP_MAP_TRUSTED;
    kp_add_message(diag, trusted, KP_IN(label), "this %s map has no end marker, so %s",
                   dialect->linker,
                   trusted ? "--trust-map cannot tell whether it is cut off"
                           : "IDs are missing from this list if it is cut off");
    kp_set_cure(diag, trusted ? "add --exe FILE"
                              : "run in the project with --exe FILE, which checks the map");
    return !trusted;
}

const kp_dialect *kp_read_map(const char *path, kp_map_use use, kp_strings prefixes, kp_pool *live,
                              kp_diag *diag)
{
    kp_lines lines;
    if (!kp_lines_open(&lines, path, diag))
        return NULL;
    kp_map_reader reader = {.filter = kp_id_filter_for(prefixes), .live = live};
    bool ok = read_lines(&lines, &reader, diag) &&
              (reader.ended || use == KP_MAP_CHECKED ||
               may_stand_alone(reader.dialect, kp_map_label(path), use, diag));
    kp_buffer_free(&reader.held);
    kp_lines_close(&lines);
    return ok ? reader.dialect : NULL;
}
