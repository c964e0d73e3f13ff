/* Reads assets.kesa or tags.ket. */
#include "base/encoding.h"
#include "base/text.h"
#include "packager/store/records.h"
#include "packager/store/values.h"

enum { LARGEST_FILE = 1000000000, MOST_ERRORS = 20 };

#define BLANKS " \t"

typedef struct reader {
    kp_records *records;
    kp_diag *diag;
    kp_place place;
    const char *at;     /* in the line in hand, which ends with a NUL */
    kp_buffer comments; /* since the last record */
    kp_buffer word;
    kp_arena scratch;
} reader;

static bool is_at_end(reader *r)
{
    r->at += strspn(r->at, BLANKS);
    return !*r->at || *r->at == '#';
}

static const char *take_word(reader *r)
{
    kp_truncate(&r->word, 0);
    if (*r->at != '"') {
        size_t length = strcspn(r->at, BLANKS "\"=");
        kp_append(&r->word, r->at, length);
        r->at += length;
    }
    for (bool is_first = true; *r->at == '"'; is_first = false) {
        const char *close = strchr(r->at + 1, '"');
        if (!close || (is_first && r->word.size)) {
            kp_fail(r->diag, r->place, "a quote is %s", close ? "inside a word" : "never closed");
            kp_cure(r->diag, "quote the whole name or value, and double each quote in it");
            return NULL;
        }
        const char *start = is_first ? r->at + 1 : r->at;
        kp_append(&r->word, start, (size_t)(close - start));
        r->at = close + 1;
    }
    if (*r->at && !strchr(BLANKS "=", *r->at)) {
        kp_fail(r->diag, r->place, "a space must follow \"%s\"", kp_buffer_text(&r->word));
        return NULL;
    }
    return kp_arena_string(&r->scratch, kp_buffer_text(&r->word));
}

/* Takes the "=VALUE" after `name`. */
static const char *take_value(reader *r, const char *name)
{
    if (*r->at == '=') {
        r->at++;
        return take_word(r);
    }
    kp_fail(r->diag, r->place, "'%s' has no value", name);
    kp_cure(r->diag, "write NAME=VALUE without spaces, and quote whatever has a space in it");
    return NULL;
}

static bool take_field(reader *r, kp_fields *fields)
{
    bool is_tag = kp_starts_with(r->at, KP_TAG_FIELD);
    r->at += is_tag ? strlen(KP_TAG_FIELD) : 0;
    const char *name = take_word(r);
    if (name && is_tag)
        name = kp_arena_format(&r->scratch, KP_TAG_FIELD "%s", name);
    const char *value = name ? take_value(r, name) : NULL;
    kp_field field;
    if (!value || !kp_parse_field(&field, name, value, r->place, &r->records->arena, r->diag))
        return false;
    if (kp_is_in_pixels(&field)) {
        kp_fail(r->diag, r->place, "in this file, `align` must be fractions, not '%s'", value);
        return kp_cure(r->diag, "drop it here, and give it to 'keapack add --align'");
    }
    KP_PUSH(fields, field);
    return true;
}

static bool take_asset(reader *r, kp_stored *record)
{
    const char *name = take_word(r);
    if (!name)
        return false;
    *record = kp_asset_record(kp_clean_name(name, &r->records->arena));
    if (!record->name || *r->at == '=') {
        kp_fail(r->diag, r->place, "'%s%s' is no asset's name", name, *r->at == '=' ? "=" : "");
        return kp_cure(r->diag, "give its path from the asset folder, quoted if it has a '='");
    }
    while (!is_at_end(r))
        if (!take_field(r, &record->fields))
            return false;
    return kp_settle_fields(&record->fields, r->place, r->diag);
}

static bool take_declaration(reader *r, bool has_value, kp_stored *record)
{
    const char *key = take_word(r);
    const char *value = key && has_value ? take_value(r, key) : NULL;
    kp_field tag;
    if (!key || (has_value && !value) ||
        !kp_parse_field(&tag, kp_arena_format(&r->scratch, KP_TAG_FIELD "%s", key), value, r->place,
                        &r->records->arena, r->diag))
        return false;
    *record = kp_tag_record(tag.key, tag.value);
    if (value && !value[0])
        kp_fail(r->diag, r->place, "the value of '%s' is empty", key);
    else if (!is_at_end(r))
        kp_fail(r->diag, r->place, "unexpected '%s'", r->at);
    else
        return true;
    return kp_cure(r->diag, "write 'key KEY', or one 'tag KEY=VALUE' a line");
}

static bool take_record(reader *r, kp_stored *record)
{
    const char *kind = take_word(r);
    if (!kind)
        return false;
    bool holds_tags = r->records->holds_tags;
    if (holds_tags ? !kp_equal(kind, "key") && !kp_equal(kind, "tag") : !kp_equal(kind, "asset")) {
        kp_fail(r->diag, r->place, "unknown kind of record '%s'", kind);
        return kp_cure(r->diag,
                       "start it with %s; a record from a later keapack needs that version",
                       holds_tags ? "'key' or 'tag'" : "'asset'");
    }
    if (is_at_end(r))
        return kp_fail(r->diag, r->place, "a name must follow '%s'", kind);
    return holds_tags ? take_declaration(r, kp_equal(kind, "tag"), record) : take_asset(r, record);
}

static const char *take_comments(reader *r)
{
    const char *lines =
        r->comments.size ? kp_arena_string(&r->records->arena, r->comments.data) : NULL;
    kp_truncate(&r->comments, 0);
    return lines;
}

/* A union merge repeats a line that both sides added, and keeps both of two that differ. */
static void check_repeat(reader *r, const kp_stored *first, const kp_stored *again)
{
    kp_buffer a = {0}, b = {0};
    kp_append_record(&a, first);
    kp_append_record(&b, again);
    if (!kp_equal(a.data, b.data)) {
        kp_fail(r->diag, r->place, "there are two different records for '%s'", again->name);
        kp_detail(r->diag, "line %u: %s", first->line, a.data);
        kp_detail(r->diag, "line %u: %s", r->place.line, b.data);
        kp_cure(r->diag, "a merge can leave both: keep the one that is meant");
    }
    kp_buffer_free(&a);
    kp_buffer_free(&b);
}

static void read_record(reader *r)
{
    kp_stored read = {0};
    if (!take_record(r, &read)) {
        free(read.fields.items);
        return;
    }
    kp_stored *record = kp_ensure_record(r->records, read);
    const char *beside = *r->at ? kp_arena_string(&r->records->arena, r->at) : NULL;
    if (record->line) {
        check_repeat(r, record, &read);
        free(read.fields.items);
        if (beside && !(record->beside && kp_equal(beside, record->beside)))
            kp_append_format(&r->comments, "%s\n", beside);
    } else {
        record->fields = read.fields;
        record->line = r->place.line;
        record->beside = beside;
    }
    kp_add_comments(r->records, record, take_comments(r));
}

static bool is_conflict_marker(const char *line)
{
    return kp_starts_with(line, "<<<<<<<") || kp_starts_with(line, "=======") ||
           kp_starts_with(line, ">>>>>>>") || kp_starts_with(line, "|||||||");
}

static void read_lines(reader *r, char *text)
{
    kp_records *records = r->records;
    size_t errors = r->diag->errors;
    while (text && r->diag->errors < errors + MOST_ERRORS) {
        char *line = text;
        text = strchr(line, '\n');
        if (text)
            *text++ = '\0';
        r->place.line++;
        r->at = line;
        if (is_conflict_marker(line)) {
            kp_fail(r->diag, r->place,
                    "this is a conflict marker, from a merge that is unfinished");
            kp_cure(r->diag, "keep the records that are meant, and delete the marker lines");
            return;
        }
        if (!is_at_end(r))
            read_record(r);
        else if (*r->at)
            kp_append_format(&r->comments, "%s\n", r->at);
        else if (!records->all.count && !records->opening)
            records->opening = take_comments(r);
        kp_arena_free(&r->scratch);
    }
    /* Comments with no record are a heading, whether or not the last line has its end. */
    if (!records->all.count && !records->opening)
        records->opening = take_comments(r);
    records->closing = take_comments(r);
}

bool kp_read_records(kp_records *records, kp_diag *diag)
{
    if (kp_look(records->path, &records->stamp) == KP_ABSENT)
        return true;
    reader r = {.records = records, .diag = diag, .place = KP_IN(records->name)};
    if (records->stamp.size > LARGEST_FILE)
        return kp_fail(diag, r.place, "the file is past the limit of %s",
                       kp_format_size(LARGEST_FILE).text);
    size_t errors = diag->errors;
    kp_buffer bytes = {0}, text = {0};
    /* An edit replaces the file whole, so whichever one is opened can be read. */
    if (kp_read_file(records->path, NULL, &bytes, diag) && bytes.size) {
        if (kp_decode_text(&text, bytes.data, bytes.size) && strlen(text.data) == text.size) {
            read_lines(&r, text.data);
        } else {
            kp_fail(diag, r.place, "this is not a text file");
            kp_cure(diag, "restore it from version control");
        }
    }
    kp_buffer_free(&bytes);
    kp_buffer_free(&text);
    kp_buffer_free(&r.comments);
    kp_buffer_free(&r.word);
    return diag->errors == errors;
}
