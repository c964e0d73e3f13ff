#include "packager/editor/rows.h"

#include "packager/editor/parts.h"
#include "packager/editor/routes.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static kp_row make_row(const kp_catalog *catalog, const kp_records *records, uint32_t index)
{
    const kp_asset *asset = &catalog->assets.items[index];
    kp_diag ignored = {0};
    uint32_t type = kp_detect_type(catalog, index, &ignored);
    kp_diag_free(&ignored);
    kp_row row = {.stamp = kp_has_picture(asset) ? kp_preview_stamp(catalog, index) : 0,
                  .type = type ? type : KEA_TYPE_BINARY,
                  .is_recorded = kp_find_record(records, kp_asset_record(asset->name))};
    uint64_t numbers[] = {row.stamp, row.type, row.is_recorded, kp_source_size(asset), asset->guid};
    kp_digest digest = kp_digest_of(numbers, sizeof numbers);
    KP_EACH (tag, &asset->tags) {
        kp_tag_spelling spelling = kp_spelling_of(catalog, index, *tag);
        kp_digest pair = {0};
        kp_digest_add_string(&pair, spelling.key);
        kp_digest_add_string(&pair, spelling.value);
        kp_digest_include(&digest, pair);
    }
    row.hash = digest.low;
    return row;
}

void kp_update_rows(kp_rows *rows, const kp_catalog *catalog, const kp_records *records)
{
    uint32_t now = ++rows->revision;
    rows->by_asset.count = 0;
    for (uint32_t asset = 0; asset < catalog->assets.count; asset++) {
        const char *name = catalog->assets.items[asset].name;
        uint32_t number = kp_pool_add(&rows->names, name, strlen(name));
        if (number == rows->all.count)
            KP_PUSH(&rows->all, (kp_row){.is_gone = true});
        kp_row *old = &rows->all.items[number], row = make_row(catalog, records, asset);
        row.changed_in = old->is_gone || old->hash != row.hash ? now : old->changed_in;
        row.seen_in = now;
        *old = row;
        KP_PUSH(&rows->by_asset, number);
    }
    KP_EACH (row, &rows->all)
        if (row->seen_in != now && !row->is_gone)
            *row = (kp_row){.changed_in = now, .is_gone = true};
}

void kp_free_rows(kp_rows *rows)
{
    kp_pool_free(&rows->names);
    free(rows->all.items);
    free(rows->by_asset.items);
}

typedef enum column { AT, NAMES, NEW_NAMES, TYPES, SOURCES, TAGS, SHEETS, STAMPS, RECORDED } column;

static const char *const column_keys[] = {"at",   "names",  "newNames", "types",   "sources",
                                          "tags", "sheets", "stamps",   "recorded"};

static void write_tags(kp_data *data, const kp_catalog *catalog, uint32_t asset)
{
    kp_buffer pair = {0};
    kp_data_open(data, NULL, '[');
    KP_EACH (tag, &catalog->assets.items[asset].tags) {
        kp_tag_spelling spelling = kp_spelling_of(catalog, asset, *tag);
        kp_truncate(&pair, 0);
        kp_append_format(&pair, "%s=%s", spelling.key, spelling.value);
        kp_data_word(data, pair.data);
    }
    kp_data_close(data, ']');
    kp_buffer_free(&pair);
}

static void write_cell(kp_data *data, const kp_view *view, uint32_t index, column which)
{
    const kp_asset *all = view->catalog->assets.items, *asset = &all[index];
    const kp_row *row = kp_row_of(&view->rows, index);
    char stamp[17] = "";
    switch (which) {
    case AT:
        kp_data_number(data, index);
        break;
    case NAMES:
        kp_data_text(data, asset->name);
        break;
    case NEW_NAMES:
        kp_data_word(data, asset->new_name);
        break;
    case TYPES:
        kp_data_word(data, kea_type_name(row->type));
        break;
    case SOURCES:
        kp_data_number(data, kp_source_size(asset));
        break;
    case TAGS:
        write_tags(data, view->catalog, index);
        break;
    case SHEETS:
        kp_data_word(data, asset->piece ? all[asset->piece->sheet].name : NULL);
        break;
    case STAMPS:
        if (row->stamp)
            snprintf(stamp, sizeof stamp, "%016" PRIx64, row->stamp);
        kp_data_text(data, stamp);
        break;
    case RECORDED:
        kp_data_number(data, row->is_recorded);
        break;
    }
}

static void write_columns(kp_data *data, const kp_view *view, uint64_t since)
{
    for (column which = since ? AT : NAMES; which < KP_COUNT(column_keys); which++) {
        kp_data_open(data, column_keys[which], '[');
        for (uint32_t asset = 0; asset < view->catalog->assets.count; asset++)
            if (kp_row_of(&view->rows, asset)->changed_in > since)
                write_cell(data, view, asset, which);
        kp_data_close(data, ']');
    }
}

bool kp_answer_catalog(kp_exchange *x)
{
    const kp_view *view = &x->editor->view;
    const kp_rows *rows = &view->rows;
    uint64_t since = kp_optional_number(x, "since");
    since = since > rows->revision ? 0 : since;
    kp_data data = {0};
    kp_append_format(&data.json, "{\"revision\":%u,\"count\":%zu,\"is_whole\":%s", rows->revision,
                     view->catalog->assets.count, since ? "false" : "true");
    kp_data_open(&data, "removed", '[');
    for (size_t i = 0; since && i < rows->all.count; i++)
        if (rows->all.items[i].is_gone && rows->all.items[i].changed_in > since)
            kp_data_text(&data, rows->names.strings.items[i]);
    kp_data_close(&data, ']');
    write_columns(&data, view, since);
    kp_finish_data(x, &data);
    return true;
}
