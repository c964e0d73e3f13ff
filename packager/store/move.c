#include "packager/store/move.h"

#include "base/text.h"
#include "packager/scan/built.h"
#include "packager/store/move_files.h"
#include "packager/store/move_names.h"

static bool rename_records(kp_edit *edit, const kp_move *move, kp_diag *diag)
{
    kp_records *records = &edit->store.assets;
    for (size_t i = 0, count = records->all.count; i < count; i++) {
        kp_stored *record = &records->all.items[i];
        KP_EACH (field, &record->fields) {
            const char *target =
                kp_field_names_asset(field) ? kp_moved_name(edit, move, field->value) : NULL;
            field->value = target ? target : field->value;
        }
        if (!kp_settle_fields(&record->fields, KP_AT(records->name, record->line), diag))
            return false;
        const char *name = kp_moved_name(edit, move, record->name);
        const kp_stored *other = name ? kp_find_record(records, kp_asset_record(name)) : NULL;
        if (other && other != record) {
            kp_fail(diag, KP_AT(records->name, other->line), "'%s' has a record already", name);
            return kp_cure(diag, "'keapack rm' it first, if it is to be replaced");
        }
        if (name)
            kp_rename_record(records, i, name, "");
    }
    return true;
}

/* Builds `after` as if the files had moved. They are read where they still are. */
static void try_move(kp_edit *edit, const kp_move *move, kp_diag *diag)
{
    kp_sources *sources = kp_alloc(1, sizeof *sources);
    bool is_listed = kp_list_sources(sources, &(kp_listing_options){edit->loaded, .jobs = 1}, diag);
    KP_EACH (source, &sources->files) {
        const kp_moved_file *file = kp_moved_file_of(edit, move, source->name);
        if (file && file->to_path)
            kp_preview_rename(sources, edit->loaded, source, file->to, file->to_path);
    }
    edit->project_after = kp_project_with_records(edit->loaded, &edit->store);
    kp_runner *runner = kp_open_runner(sources, &(kp_runner_options){0});
    edit->after_is_valid =
        kp_build_catalog(&edit->after, edit->project_after, runner, diag) && is_listed;
    edit->after.own_sources = sources;
}

/* A built map reads its tilesets and templates without referring to them, so build each again. */
static void check_maps(kp_catalog *catalog, kp_diag *diag)
{
    for (uint32_t asset = 0; asset < catalog->assets.count; asset++)
        if (kp_type_of(catalog->assets.items[asset].type)->import)
            kp_try_scanning_cooked(catalog, asset, diag);
}

/* An error in the records refuses the move. Other errors are listed for the user to fix. */
static bool list_errors(kp_edit *edit, kp_move *move, const kp_diag *found, kp_diag *diag)
{
    kp_table by_path = {0};
    for (uint32_t i = 0; found->errors && i < move->files.count; i++) {
        const char *path = move->files.items[i].from_path;
        if (path)
            kp_table_add(&by_path, kp_hash(path, strlen(path)), i);
    }
    bool ok = true;
    KP_EACH (message, &found->messages) {
        if (!message->is_error)
            continue;
        kp_place place = message->place;
        if (place.file) {
            uint32_t moved = kp_table_get(&by_path, kp_hash(place.file, strlen(place.file)));
            place.file = moved == KP_NONE ? kp_arena_string(&edit->arena, place.file)
                                          : move->files.items[moved].to_path;
        }
        if (place.file && kp_equal(place.file, KP_KESA_FILE))
            ok = kp_fail(diag, place, "%s", message->cause);
        KP_PUSH(&move->breaks,
                (kp_break){"error", kp_arena_string(&edit->arena, message->cause), NULL, place});
    }
    kp_table_free(&by_path);
    return ok;
}

static bool check_move(kp_edit *edit, kp_move *move, kp_diag *diag)
{
    kp_diag found = {0};
    try_move(edit, move, &found);
    if (edit->after_is_valid)
        check_maps(&edit->after, &found);
    bool ok = kp_check_arrivals(&edit->after, move, diag) && list_errors(edit, move, &found, diag);
    kp_diag_free(&found);
    if (ok)
        kp_find_breaks(edit, move, diag);
    return ok && !(edit->is_strict && diag->warnings);
}

bool kp_move_assets(kp_edit *edit, const kp_strings *from, const char *to, kp_move *move,
                    kp_diag *diag)
{
    *move = (kp_move){0};
    return kp_name_moved_files(edit, from, to, move, diag) && rename_records(edit, move, diag) &&
           kp_check_moved_paths(edit, move, diag) && check_move(edit, move, diag) &&
           (edit->is_dry_run ? kp_write_edit(edit, diag) : kp_move_files(edit, move, diag));
}

void kp_free_move(kp_move *move)
{
    free(move->files.items);
    free(move->breaks.items);
    free(move->kept.items);
    kp_table_free(&move->by_name);
    *move = (kp_move){0};
}
