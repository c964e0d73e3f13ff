/* Prints an audit's lists an item at a time, so that a long one takes little memory. */
#include "base/text.h"
#include "packager/cli/auditing.h"

#include <stdio.h>

enum { MOST_ROWS = 10, MOST_IN_CELL = 3, ROWS_ALIGNED_TOGETHER = 10000, MOST_COLUMNS = 8 };

void kp_begin_audit(const kp_cli *cli, json_t *head)
{
    if (cli->json) {
        putchar('{');
        kp_put_json(head, JSON_EMBED);
    }
    json_decref(head);
}

void kp_end_audit(const kp_cli *cli)
{
    if (cli->json)
        puts("}");
}

static void append_names(kp_buffer *out, const json_t *names, bool all)
{
    size_t count = json_array_size(names);
    size_t shown = all || count <= MOST_IN_CELL + 1 ? count : MOST_IN_CELL;
    for (size_t i = 0; i < shown; i++)
        kp_append_format(out, "%s%s", i ? ", " : "", json_string_value(json_array_get(names, i)));
    if (shown < count)
        kp_append_format(out, " and %zu more", count - shown);
}

static bool is_size(const char *field)
{
    return kp_equal(field, "bytes") || kp_equal(field, "stored");
}

static void append_field(kp_buffer *out, const json_t *item, const char *field, bool all)
{
    const json_t *value = json_object_get(item, field), *line = json_object_get(item, "line");
    if (json_is_array(value))
        append_names(out, value, all);
    else if (is_size(field))
        kp_append_string(out, kp_format_size((uint64_t)json_integer_value(value)).text);
    else if (json_is_integer(value))
        kp_append_format(out, "%lld", json_integer_value(value));
    else if (json_is_boolean(value))
        kp_append_string(out, json_is_true(value) ? "yes" : "no");
    else if (json_is_string(value))
        kp_append_string(out, json_string_length(value) ? json_string_value(value) : ".");
    else
        kp_append_string(out, kp_equal(field, "name") ? "?" : "(code)");
    if (kp_equal(field, "file") && json_is_integer(line))
        kp_append_format(out, ":%lld", json_integer_value(line));
}

static void print_rows(const kp_audit_list *list, size_t first, size_t end, bool all)
{
    char alignment[MOST_COLUMNS + 2] = "l"; /* the first column is empty, to indent the rest */
    kp_columns table = {alignment};
    const char *fields[MOST_COLUMNS];
    size_t count = 0;
    kp_add_cell(&table, "%s", "");
    for (const char *rest = list->columns; *rest; count++) {
        size_t length = strcspn(rest, " ");
        const char *field = fields[count] = kp_arena_slice(&table.arena, rest, length);
        rest += length + (rest[length] == ' ');
        bool is_number = is_size(field) || kp_equal(field, "count") || kp_equal(field, "files");
        alignment[count + 1] = is_number ? 'r' : 'l';
        char *heading = kp_arena_string(&table.arena, field);
        for (char *c = heading; *c; c++)
            *c = kp_upper(*c);
        kp_add_cell(&table, "%s", heading);
    }
    kp_buffer cell = {0};
    for (size_t row = first; row < end; row++) {
        json_t *item = list->item(list->context, list->kind, row);
        kp_add_cell(&table, "%s", "");
        for (size_t i = 0; i < count; i++) {
            kp_truncate(&cell, 0);
            append_field(&cell, item, fields[i], all);
            kp_add_cell(&table, "%s", kp_buffer_text(&cell));
        }
        json_decref(item);
    }
    kp_buffer_free(&cell);
    kp_print_columns(&table);
}

static void print_table(const kp_audit_list *list, bool all)
{
    size_t shown = all || list->count <= MOST_ROWS ? list->count : MOST_ROWS;
    putchar('\n');
    kp_print_line("%s (%s): %zu", list->title, list->key, list->count);
    for (size_t first = 0; first < shown; first += ROWS_ALIGNED_TOGETHER) {
        size_t end = first + ROWS_ALIGNED_TOGETHER;
        print_rows(list, first, end < shown ? end : shown, all);
    }
    if (shown < list->count)
        kp_print_line("  and %zu more; --all lists them", list->count - shown);
    if (list->remark)
        kp_print_line("  %s", list->remark);
}

void kp_print_audit_list(kp_cli *cli, const kp_audit_list *list, unsigned gates)
{
    if (cli->json) {
        printf(", \"%s\": [", list->key);
        for (size_t i = 0; i < list->count; i++) {
            json_t *item = list->item(list->context, list->kind, i);
            fputs(i ? ",\n  " : "\n  ", stdout);
            kp_put_json(item, 0);
            json_decref(item);
        }
        fputs(list->count ? "\n]" : "]", stdout);
    } else if (list->count) {
        print_table(list, kp_has_option(cli, "--all"));
    }
    if (list->count && gates >> list->kind & 1)
        kp_fail(&cli->diag, KP_NOWHERE, "--fail-on %s: the audit found %zu", list->key,
                list->count);
}
