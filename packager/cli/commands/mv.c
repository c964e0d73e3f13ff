#include "packager/audit/outputs.h"
#include "packager/cli/console.h"
#include "packager/cli/editing.h"
#include "packager/store/move.h"

static void print_as_json(const kp_edit *edit, const kp_move *move)
{
    json_t *report = kp_edit_as_json(edit), *breaks = json_array();
    KP_EACH (broken, &move->breaks) {
        json_t *line = kp_json_line(broken->place);
        json_array_append_new(breaks, json_pack("{ss so so so so}", "kind", broken->kind, "text",
                                                kp_json_text(broken->text), "now",
                                                kp_json_text(broken->now), "file",
                                                kp_json_text(broken->place.file), "line", line));
    }
    json_object_set_new(report, "from", kp_json_text(move->from));
    json_object_set_new(report, "to", kp_json_text(move->to));
    json_object_set_new(report, "breaks", breaks);
    kp_print_json(report);
}

static void print_as_text(const kp_edit *edit, const kp_move *move)
{
    if (move->from_path)
        kp_print_line("moved %s to %s", move->from_path, move->to_path);
    kp_print_edit(edit);
    if (move->breaks.count)
        kp_print_line("this breaks:");
    KP_EACH (broken, &move->breaks) {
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
}

static void add_outputs(const kp_catalog *catalog, kp_move *move)
{
    uint32_t moved = kp_find_asset(catalog, move->from);
    kp_indices owners = moved == KP_NONE ? (kp_indices){0} : kp_find_outputs_naming(catalog, moved);
    KP_EACH (owner, &owners)
        KP_PUSH(&move->breaks, (kp_break){"output", catalog->assets.items[*owner].name, NULL,
                                          KP_IN(catalog->assets.items[*owner].path)});
    free(owners.items);
}

static int run(kp_cli *cli)
{
    kp_editing editing;
    kp_move move = {0};
    bool ok =
        kp_open_edit(cli, &editing) && kp_move_asset(&editing.edit, cli->operands.items[0],
                                                     cli->operands.items[1], &move, &cli->diag);
    if (ok)
        add_outputs(&editing.edit.before, &move);
    if (ok && cli->json)
        print_as_json(&editing.edit, &move);
    else if (ok)
        print_as_text(&editing.edit, &move);
    free(move.breaks.items);
    kp_close_edit(&editing);
    return kp_exit_status(kp_all_clear(cli) && ok);
}

const kp_command kp_command_mv = {
    .name = "mv",
    .group = KP_EDITING,
    .operands = "ASSET NAME",
    .fewest = 2,
    .most = 2,
    .summary = "move an asset's file and record, and list what breaks",
    .details = "A NAME that ends in a slash is a folder. If the file has been moved already,\n"
               "the record follows it.",
    .example = "keapack mv hero.png sprites/hero.png",
    .reports = true,
    .run = run,
};
