#include "base/text.h"
#include "packager/cli/console.h"
#include "packager/cli/editing.h"

enum { MOST_LISTED = 5 };

static void print_as_json(const kp_edit *edit, const kp_move *move)
{
    json_t *report = kp_edit_as_json(edit, move), *moves = json_array();
    KP_EACH (file, &move->files)
        json_array_append_new(moves, json_pack("{so so}", "from", kp_json_text(file->from), "to",
                                               kp_json_text(file->to)));
    json_object_set_new(report, "moves", moves);
    kp_print_json(report);
}

static void print_in_full(const kp_edit *edit, const kp_move *move)
{
    KP_EACH (file, &move->files)
        if (file->from_path)
            kp_print_line("%s %s to %s", edit->is_dry_run ? "would move" : "moved", file->from_path,
                          file->to_path);
    kp_print_edit(edit);
    kp_print_breaks(edit, move, SIZE_MAX);
}

static void print_summary(const kp_edit *edit, const kp_move *move)
{
    size_t files = 0, listed = 0;
    KP_EACH (file, &move->files)
        files += file->from_path != NULL;
    kp_print_line(edit->is_dry_run ? "would move %zu file%s and change %zu record%s"
                                   : "moved %zu file%s and changed %zu record%s",
                  files, kp_plural(files), edit->added.count, kp_plural(edit->added.count));
    KP_EACH (file, &move->files)
        if (file->from_path && listed++ < MOST_LISTED)
            kp_print_line("  %s to %s", file->from, file->to);
    if (files > MOST_LISTED)
        kp_print_line("  and %zu more, which --all lists", files - MOST_LISTED);
    kp_print_breaks(edit, move, MOST_LISTED);
}

static void print_as_text(const kp_cli *cli, const kp_edit *edit, const kp_move *move)
{
    if (move->is_of_one_name || kp_has_option(cli, "--all"))
        print_in_full(edit, move);
    else
        print_summary(edit, move);
    KP_EACH (folder, &move->kept)
        kp_print_line("%s stays, since it is not empty", *folder);
    kp_end_dry_run(edit);
}

static int run(kp_cli *cli)
{
    kp_editing editing;
    kp_move move = {0};
    kp_strings from = {cli->operands.items, cli->operands.count - 1};
    bool ok = kp_open_edit(cli, &editing) &&
              kp_move_assets(&editing.edit, &from, from.items[from.count], &move, &cli->diag);
    if (ok && cli->json)
        print_as_json(&editing.edit, &move);
    else if (ok)
        print_as_text(cli, &editing.edit, &move);
    kp_free_move(&move);
    kp_close_edit(&editing);
    return kp_exit_status(kp_all_clear(cli) && ok);
}

static const kp_option options[] = {
    {"--all", NULL, "list every file, record and break, not a summary", false},
    KP_DRY_RUN_OPTION,
    {0},
};

const kp_command kp_command_mv = {
    .name = "mv",
    .group = KP_EDITING,
    .operands = "ASSET... NAME",
    .fewest = 2,
    .most = SIZE_MAX,
    .summary = "move assets' files and records, and list what breaks",
    .details = "An ASSET is a name, a folder or a glob. A NAME that ends in a slash is the folder\n"
               "to put them in. If a file has been moved already, its record follows it.",
    .example = "keapack mv hero.png sprites/hero.png",
    .options = options,
    .reports = true,
    .run = run,
};
