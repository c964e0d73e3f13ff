#include "packager/store/records.h"

#include "base/text.h"
#include "kea.h"

void kp_free_records(kp_records *records)
{
    KP_EACH (record, &records->all)
        free(record->fields.items);
    free(records->all.items);
    kp_table_free(&records->by_guid);
    kp_arena_free(&records->arena);
    *records = (kp_records){0};
}

static uint64_t guid_of(const kp_stored *record)
{
    if (record->kind == KP_ASSET_RECORD)
        return kea_name_guid(record->name);
    return record->kind == KP_KEY_RECORD ? kea_key_guid(record->name)
                                         : kea_pair_guid(record->name, record->value);
}

kp_stored *kp_find_record(const kp_records *records, kp_stored like)
{
    uint32_t index = kp_table_get(&records->by_guid, guid_of(&like));
    return index == KP_NONE || records->all.items[index].is_gone ? NULL
                                                                 : &records->all.items[index];
}

kp_stored *kp_ensure_record(kp_records *records, kp_stored like)
{
    uint32_t next = (uint32_t)records->all.count;
    uint32_t index = kp_table_add(&records->by_guid, guid_of(&like), next);
    if (index == next)
        KP_PUSH(&records->all, (kp_stored){.kind = like.kind, .is_gone = true});
    kp_stored *record = &records->all.items[index];
    if (record->is_gone) {
        record->name = like.name;
        record->value = like.value;
        record->fields.count = 0;
        record->is_gone = false;
    }
    return record;
}

bool kp_same_record(const kp_stored *a, const kp_stored *b)
{
    if (a->is_gone || b->is_gone)
        return a->is_gone == b->is_gone;
    bool same = kp_equal(a->name, b->name) && kp_equal(a->value, b->value) &&
                a->fields.count == b->fields.count;
    for (size_t i = 0; same && i < a->fields.count; i++) {
        kp_field x = a->fields.items[i], y = b->fields.items[i];
        same = x.kind == y.kind && kp_equal(x.key, y.key) && kp_equal(x.value, y.value);
    }
    return same;
}

bool kp_same_comments(const kp_stored *a, const kp_stored *b)
{
    return kp_equal_or_null(a->above, b->above) && kp_equal_or_null(a->beside, b->beside);
}

void kp_add_comments(kp_records *records, kp_stored *record, const char *lines)
{
    if (lines && !record->above)
        record->above = lines;
    else if (lines && !kp_equal(lines, record->above))
        record->above = kp_arena_format(&records->arena, "%s%s", record->above, lines);
}

void kp_rename_record(kp_records *records, size_t index, const char *name, const char *value)
{
    kp_stored old = records->all.items[index];
    records->all.items[index] =
        (kp_stored){.kind = old.kind, .name = old.name, .value = old.value, .is_gone = true};
    kp_stored *renamed =
        kp_ensure_record(records, (kp_stored){.kind = old.kind, .name = name, .value = value});
    free(renamed->fields.items);
    renamed->fields = old.fields;
    renamed->line = old.line;
    kp_add_comments(records, renamed, old.above);
    if (!renamed->beside)
        renamed->beside = old.beside;
    else if (old.beside)
        kp_add_comments(records, renamed, kp_arena_format(&records->arena, "%s\n", old.beside));
}

static int compare_records(const void *left, const void *right)
{
    const kp_stored *a = left, *b = right;
    int order = kp_compare_folded(a->name, b->name, SIZE_MAX);
    return order ? order : kp_compare_folded(a->value, b->value, SIZE_MAX);
}

kp_stored *kp_sorted_records(const kp_records *records)
{
    kp_stored *sorted = kp_alloc(records->all.count, sizeof *sorted);
    for (size_t i = 0; i < records->all.count; i++)
        sorted[i] = records->all.items[i];
    kp_sort(sorted, records->all.count, sizeof *sorted, compare_records);
    return sorted;
}

static void append_word(kp_buffer *out, const char *word)
{
    if (word[0] && word[0] != '#' && !strpbrk(word, " \"=")) {
        kp_append_string(out, word);
        return;
    }
    kp_append_char(out, '"');
    for (; *word; word++) {
        if (*word == '"')
            kp_append_char(out, '"');
        kp_append_char(out, *word);
    }
    kp_append_char(out, '"');
}

void kp_append_record(kp_buffer *out, const kp_stored *record)
{
    static const char *const starts[] = {
        [KP_ASSET_RECORD] = "asset ", [KP_KEY_RECORD] = "key ", [KP_TAG_RECORD] = "tag "};
    kp_append_string(out, starts[record->kind]);
    append_word(out, record->name);
    if (record->kind == KP_TAG_RECORD) {
        kp_append_char(out, '=');
        append_word(out, record->value);
    }
    KP_EACH (field, &record->fields) {
        kp_append_char(out, ' ');
        kp_append_string(out, kp_field_name(field->kind));
        if (field->kind == KP_FIELD_TAG)
            append_word(out, field->key);
        kp_append_char(out, '=');
        append_word(out, field->value);
    }
}

static void append_lines(kp_buffer *out, const kp_records *records, bool with_comments)
{
    kp_stored *sorted = kp_sorted_records(records);
    for (const kp_stored *record = sorted; record < sorted + records->all.count; record++) {
        const char *beside = with_comments ? record->beside : NULL;
        if (with_comments && record->above)
            kp_append_string(out, record->above);
        if (!record->is_gone)
            kp_append_record(out, record);
        if (beside)
            kp_append_format(out, "%s%s", record->is_gone ? "" : " ", beside);
        if (beside || !record->is_gone)
            kp_append_char(out, '\n');
    }
    free(sorted);
}

void kp_append_records(kp_buffer *out, const kp_records *records)
{
    if (records->opening)
        kp_append_format(out, "%s\n", records->opening);
    append_lines(out, records, true);
    if (records->closing)
        kp_append_string(out, records->closing);
}

uint64_t kp_records_version(const kp_records *records)
{
    kp_buffer text = {0};
    append_lines(&text, records, false);
    uint64_t version = text.size ? kp_hash(text.data, text.size) : 0;
    if (text.size && !version)
        version = 1;
    kp_buffer_free(&text);
    return version;
}
