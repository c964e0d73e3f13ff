#include "packager/cli/editing.h"

#include "base/text.h"
#include "packager/cli/console.h"

#include <stdio.h>

static void say_waiting(void)
{
    kp_print_remark("waiting for another edit to end");
}

bool kp_open_edit(kp_cli *cli, kp_editing *editing)
{
    *editing = (kp_editing){.project = kp_load_project(cli->location, &cli->vars, &cli->diag)};
    if (!editing->project)
        return false;
    bool ok = kp_has_option(cli, "--dry-run")
                  ? kp_begin_dry_run(&editing->edit, editing->project, &cli->diag)
                  : kp_begin_edit(&editing->edit, editing->project, say_waiting, &cli->diag);
    editing->edit.is_strict = cli->strict;
    return ok;
}

void kp_close_edit(kp_editing *editing)
{
    if (!editing->project)
        return;
    kp_end_edit(&editing->edit);
    kp_free_project(editing->project);
}

void kp_print_edit(const kp_edit *edit)
{
    KP_EACH (line, &edit->removed)
        kp_print_line("- %s", *line);
    KP_EACH (line, &edit->added)
        kp_print_line("+ %s", *line);
}

static json_t *lines_as_json(const kp_strings *lines)
{
    json_t *list = json_array();
    KP_EACH (line, lines)
        json_array_append_new(list, kp_json_text(*line));
    return list;
}

static json_t *breaks_as_json(const kp_move *move)
{
    json_t *breaks = json_array();
    KP_EACH (broken, &move->breaks) {
        json_t *line = kp_json_line(broken->place);
        json_array_append_new(breaks, json_pack("{ss so so so so}", "kind", broken->kind, "text",
                                                kp_json_text(broken->text), "now",
                                                kp_json_text(broken->now), "file",
                                                kp_json_text(broken->place.file), "line", line));
    }
    return breaks;
}

json_t *kp_edit_as_json(const kp_edit *edit, const kp_move *move)
{
    json_t *report = json_pack("{so so so so}", "removed", lines_as_json(&edit->removed), "added",
                               lines_as_json(&edit->added), "kesa_version",
                               kp_json_guid(kp_records_version(&edit->store.assets)), "ket_version",
                               kp_json_guid(kp_records_version(&edit->store.tags)));
    if (move && move->is_of_one_name) {
        json_object_set_new(report, "from", kp_json_text(move->files.items[0].from));
        json_object_set_new(report, "to", kp_json_text(move->files.items[0].to));
    }
    if (move)
        json_object_set_new(report, "breaks", breaks_as_json(move));
    return report;
}

static void print_break(const kp_break *broken)
{
    kp_place place = broken->place;
    if (place.file && place.line)
        kp_print_line("  %s %s (%s:%u)", broken->kind, broken->text, place.file, place.line);
    else if (place.file)
        kp_print_line("  %s %s (%s)", broken->kind, broken->text, place.file);
    else if (broken->now)
        kp_print_line("  %s %s, now %s", broken->kind, broken->text, broken->now);
    else
        kp_print_line("  %s %s", broken->kind, broken->text);
}

void kp_print_breaks(const kp_edit *edit, const kp_move *move, size_t most)
{
    static const char *const kinds[] = {"selector", "reference", "error", "symbol", "output"};
    size_t counts[KP_COUNT(kinds)] = {0};
    if (move->breaks.count)
        kp_print_line(edit->is_dry_run ? "this would break:" : "this breaks:");
    KP_EACH (broken, &move->breaks) {
        /* An `exclude` that stops matching lets files ship, so it is never left out. */
        bool is_vital = kp_starts_with(broken->text, "exclude '");
        for (size_t i = 0; i < KP_COUNT(kinds); i++)
            if (kp_equal(broken->kind, kinds[i]) && (is_vital || counts[i]++ < most))
                print_break(broken);
    }
    for (size_t i = 0; i < KP_COUNT(kinds); i++)
        if (counts[i] > most)
            kp_print_line("  and %zu more %s%s, which --all lists", counts[i] - most, kinds[i],
                          kp_plural(counts[i] - most));
}

void kp_end_dry_run(const kp_edit *edit)
{
    fflush(stdout);
    if (edit->is_dry_run)
        kp_print_remark("a dry run: nothing was changed");
}

int kp_finish_edit(kp_cli *cli, kp_editing *editing, bool ok)
{
    kp_edit *edit = &editing->edit;
    kp_move still = {0};
    if (ok && edit->is_dry_run)
        kp_find_breaks(edit, &still, &cli->diag);
    ok = ok && kp_all_clear(cli) && kp_write_edit(edit, &cli->diag);
    if (ok && cli->json) {
        kp_print_json(kp_edit_as_json(edit, edit->is_dry_run ? &still : NULL));
    } else if (ok && !edit->removed.count && !edit->added.count) {
        kp_print_remark("the records are so already");
    } else if (ok) {
        kp_print_edit(edit);
        kp_print_breaks(edit, &still, SIZE_MAX);
        kp_end_dry_run(edit);
    }
    kp_free_move(&still);
    kp_close_edit(editing);
    return kp_exit_status(ok);
}

bool kp_push_field(kp_cli *cli, const char *prefix, const char *word, bool needs_value,
                   kp_fields *fields)
{
    char *name = kp_arena_format(&cli->arena, "%s%s", prefix, word);
    char *value = strchr(name, '=');
    if (value ? !value[1] : needs_value) {
        kp_wrong_use(cli, "'%s' has no value: write NAME=VALUE", word);
        return false;
    }
    if (value)
        *value++ = '\0';
    kp_field field;
    if (!kp_parse_field(&field, name, value, KP_NOWHERE, &cli->arena, &cli->diag))
        return false;
    KP_PUSH(fields, field);
    return true;
}
