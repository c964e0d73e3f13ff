/* Takes one step of the history back, or takes it again. */
#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/editor/history.h"
#include "packager/store/move_files.h"

#define CURE "change it back by hand, or skip this step"

static kp_records *file_of(kp_edit *edit, const kp_stored *record)
{
    return record->kind == KP_ASSET_RECORD ? &edit->store.assets : &edit->store.tags;
}

static bool check_record(kp_edit *edit, const kp_stored *expected, kp_diag *diag)
{
    const kp_records *records = file_of(edit, expected);
    const kp_stored *found = kp_find_record(records, *expected);
    if (found ? kp_same_record(found, expected) : expected->is_gone)
        return true;
    kp_fail(diag, KP_AT(records->name, found ? found->line : 0),
            "the record of '%s' has been changed since, and that change would be lost",
            expected->name);
    return kp_cure(diag, CURE);
}

static bool cut_out(const char **lines, const char *part, kp_arena *arena)
{
    const char *at = *lines ? strstr(*lines, part) : NULL;
    if (!at)
        return false;
    const char *rest = kp_arena_join(arena, *lines, (size_t)(at - *lines), at + strlen(part));
    *lines = rest[0] ? rest : NULL;
    return true;
}

/* The comments of a removed record stay in the file, where they pass to the next record. */
static void take_comments_back(kp_records *records, const kp_stored *removed)
{
    if (!removed->above && !removed->beside)
        return;
    const char *lines =
        kp_arena_format(&records->arena, "%s%s%s", removed->above ? removed->above : "",
                        removed->beside ? removed->beside : "", removed->beside ? "\n" : "");
    KP_EACH (record, &records->all)
        if (record->line && record->above &&
            kp_compare_folded(record->name, removed->name, SIZE_MAX) >= 0 &&
            cut_out(&record->above, lines, &records->arena))
            return;
    cut_out(&records->closing, lines, &records->arena);
}

static void restore_record(kp_edit *edit, const kp_stored *from, const kp_stored *to)
{
    kp_records *records = file_of(edit, to);
    if (from->is_gone)
        take_comments_back(records, from);
    kp_stored *record = kp_ensure_record(records, *to);
    if (from->is_gone || kp_same_comments(record, from)) {
        record->above = to->above;
        record->beside = to->beside;
    }
    record->name = to->name;
    record->value = to->value;
    record->is_gone = to->is_gone;
    record->fields.count = 0;
    KP_EACH (field, &to->fields)
        KP_PUSH(&record->fields, *field);
}

/* Moving a file changes only the last of its stamp's times. */
static bool check_file(const kp_file_change *file, kp_side from, kp_diag *diag)
{
    kp_stamp stamp = {0};
    kp_look(file->paths[from], &stamp);
    stamp.changed = file->stamp.changed;
    if (!file->is_new || from == KP_BEFORE || kp_same_stamp(stamp, file->stamp))
        return true;
    kp_fail(diag, KP_IN(file->paths[from]),
            "the file has been changed or moved since it was added");
    return kp_cure(diag, "remove it by hand, or skip this step");
}

static const kp_file_change *file_at(const kp_history_step *step, size_t turn, kp_side side)
{
    return &step->files.items[side == KP_AFTER ? turn : step->files.count - 1 - turn];
}

/* What is set aside is of no use to version control. */
static bool move_file(const kp_file_change *file, kp_side side, kp_arena *arena, kp_diag *diag)
{
    const char *to = file->paths[side];
    return (!file->is_new || side == KP_AFTER ||
            kp_write_file(kp_path_join(arena, kp_path_folder(arena, to), ".gitignore"), "*\n", 2,
                          diag)) &&
           kp_move_file(file->paths[!side], to, diag);
}

static bool is_lost(const kp_edit *edit, const char *name)
{
    return kp_find_asset(&edit->before, name) != KP_NONE &&
           kp_find_asset(&edit->after, name) == KP_NONE;
}

/* Another's record may be for an asset that this takes away, or may refer to one. */
static bool check_names(const kp_edit *edit, kp_diag *diag)
{
    KP_EACH (record, &edit->store.assets.all) {
        const char *lost = is_lost(edit, record->name) ? record->name : NULL;
        KP_EACH (field, &record->fields)
            if (kp_field_names_asset(field) && is_lost(edit, field->value))
                lost = field->value;
        if (!lost || record->is_gone)
            continue;
        kp_fail(diag, KP_AT(KP_KESA_FILE, record->line),
                "'%s' would be gone, but a record has come to name it since", lost);
        return kp_cure(diag, CURE);
    }
    return true;
}

/* Records that are just as they once were need no check. That lets a mending edit be undone. */
static bool check_result(kp_edit *edit, const kp_history_step *step, kp_side side, kp_diag *diag)
{
    return kp_store_version(&edit->store) == step->versions[side] ||
           (kp_check_edit(edit, diag) && check_names(edit, diag));
}

bool kp_restore_step(kp_edit *edit, const kp_history_step *step, kp_side side, kp_diag *diag)
{
    kp_side from = !side;
    KP_EACH (change, &step->records)
        if (!check_record(edit, &change->sides[from], diag))
            return false;
    KP_EACH (file, &step->files)
        if (!check_file(file, from, diag))
            return false;
    KP_EACH (change, &step->records)
        restore_record(edit, &change->sides[from], &change->sides[side]);
    if (step->files.count) /* Its listing would be out of date. */
        edit->runner = NULL;
    size_t moved = 0;
    while (moved < step->files.count &&
           move_file(file_at(step, moved, side), side, &edit->arena, diag))
        moved++;
    if (moved == step->files.count && check_result(edit, step, side, diag) &&
        kp_write_edit(edit, diag)) {
        KP_EACH (file, &step->files)
            kp_remove_folders_above(edit, file->paths[from]);
        return true;
    }
    while (!edit->is_written && moved--)
        move_file(file_at(step, moved, side), from, &edit->arena, diag);
    return false;
}
