#include "packager/cli/editing.h"

#include "base/text.h"
#include "packager/cli/console.h"

static void say_waiting(void)
{
    kp_print_remark("waiting for another edit to end");
}

bool kp_open_edit(kp_cli *cli, kp_editing *editing)
{
    *editing = (kp_editing){.project = kp_load_project(cli->location, &cli->vars, &cli->diag)};
    bool ok = editing->project &&
              kp_begin_edit(&editing->edit, editing->project, say_waiting, &cli->diag);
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

json_t *kp_edit_as_json(const kp_edit *edit)
{
    return json_pack("{so so so so}", "removed", lines_as_json(&edit->removed), "added",
                     lines_as_json(&edit->added), "kesa_version",
                     kp_json_guid(kp_records_version(&edit->store.assets)), "ket_version",
                     kp_json_guid(kp_records_version(&edit->store.tags)));
}

int kp_finish_edit(kp_cli *cli, kp_editing *editing, bool ok)
{
    kp_edit *edit = &editing->edit;
    ok = ok && kp_all_clear(cli) && kp_write_edit(edit, &cli->diag);
    if (ok && cli->json)
        kp_print_json(kp_edit_as_json(edit));
    else if (ok && !edit->removed.count && !edit->added.count)
        kp_print_remark("the records are so already");
    else if (ok)
        kp_print_edit(edit);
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
