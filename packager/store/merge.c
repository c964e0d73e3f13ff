#include "packager/store/merge.h"

#include "base/output.h"
#include "base/text.h"
#include "packager/store/records.h"

enum { BASE, OURS, THEIRS, SIDES };

typedef struct merger {
    kp_records sides[SIDES], result;
    kp_buffer conflicts;
    kp_diag *diag;
} merger;

/* The side whose text stands, or SIDES if each has changed it in its own way. NULL is none. */
static int winner_of(const char *const texts[SIDES])
{
    if (kp_equal_or_null(texts[OURS], texts[THEIRS]) ||
        kp_equal_or_null(texts[BASE], texts[THEIRS]))
        return OURS;
    return kp_equal_or_null(texts[BASE], texts[OURS]) ? THEIRS : SIDES;
}

/* Where both sides changed a comment, both versions stay. */
static const char *merge_comment(merger *m, const char *const texts[SIDES], const char *between)
{
    int winner = winner_of(texts);
    if (winner != SIDES)
        return texts[winner];
    if (!texts[OURS] || !texts[THEIRS])
        return texts[OURS] ? texts[OURS] : texts[THEIRS];
    return kp_arena_format(&m->result.arena, "%s%s%s", texts[OURS], between, texts[THEIRS]);
}

static const char *line_of(merger *m, const kp_stored *record)
{
    kp_buffer text = {0};
    kp_append_record(&text, record);
    const char *line = kp_arena_format(&m->result.arena, "%s\n", text.data);
    kp_buffer_free(&text);
    return line;
}

static void add_conflict(merger *m, const char *name, const char *const lines[SIDES])
{
    kp_append_format(&m->conflicts, "<<<<<<< ours\n%s=======\n%s>>>>>>> theirs\n",
                     lines[OURS] ? lines[OURS] : "", lines[THEIRS] ? lines[THEIRS] : "");
    kp_fail(m->diag, KP_NOWHERE, "the branches disagree about the record of '%s'", name);
    kp_cure(m->diag, "at the end of the file, keep what is meant and delete the marker lines");
}

static void merge_record(merger *m, const kp_stored *like)
{
    const kp_stored *found[SIDES];
    const char *lines[SIDES] = {0}, *above[SIDES] = {0}, *beside[SIDES] = {0};
    for (int side = 0; side < SIDES; side++) {
        found[side] = kp_find_record(&m->sides[side], *like);
        if (!found[side])
            continue;
        lines[side] = line_of(m, found[side]);
        above[side] = found[side]->above;
        beside[side] = found[side]->beside;
    }
    int winner = winner_of(lines);
    if (winner == SIDES)
        add_conflict(m, like->name, lines);
    const kp_stored *kept = winner == SIDES ? NULL : found[winner];
    kp_stored *record = kp_ensure_record(&m->result, kept ? *kept : *like);
    record->above = merge_comment(m, above, "");
    record->beside = merge_comment(m, beside, " ");
    record->is_gone = !kept;
    if (kept)
        KP_EACH (field, &kept->fields)
            KP_PUSH(&record->fields, *field);
}

static bool write_merged(merger *m, const char *path)
{
    KP_EACH (record, &m->sides[OURS].all)
        merge_record(m, record);
    KP_EACH (record, &m->sides[THEIRS].all)
        if (!kp_find_record(&m->sides[OURS], *record))
            merge_record(m, record);
    const char *opening[SIDES], *closing[SIDES];
    for (int side = 0; side < SIDES; side++) {
        opening[side] = m->sides[side].opening;
        closing[side] = m->sides[side].closing;
    }
    m->result.opening = merge_comment(m, opening, "");
    m->result.closing = merge_comment(m, closing, "");

    kp_buffer text = {0};
    kp_append_records(&text, &m->result);
    kp_append_string(&text, kp_buffer_text(&m->conflicts));
    bool ok = kp_write_file(path, kp_buffer_text(&text), text.size, m->diag);
    kp_buffer_free(&text);
    return ok && !m->conflicts.size;
}

static bool read_side(kp_records *records, kp_diag *diag)
{
    /* Taken as empty, it would remove every record. */
    if (kp_look(records->path, NULL) == KP_ABSENT)
        return kp_fail(diag, KP_IN(records->path), "there is no such file");
    return kp_read_records(records, diag);
}

bool kp_merge_records(kp_merge_paths paths, bool holds_tags, kp_diag *diag)
{
    merger m = {.sides = {{paths.base, paths.base, holds_tags},
                          {paths.ours, paths.ours, holds_tags},
                          {paths.theirs, paths.theirs, holds_tags}},
                .diag = diag};
    bool ok = true;
    for (int side = 0; ok && side < SIDES; side++)
        ok = read_side(&m.sides[side], diag);
    ok = ok && write_merged(&m, paths.ours);
    for (int side = 0; side < SIDES; side++)
        kp_free_records(&m.sides[side]);
    kp_free_records(&m.result);
    kp_buffer_free(&m.conflicts);
    return ok;
}
