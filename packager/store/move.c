#include "packager/store/move.h"

#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/scan/built.h"

const char *kp_part_of(const kp_edit *edit, const char *name, const char *whole)
{
    size_t length = strlen(whole);
    if (kp_compare_folded(name, whole, length) != 0 || (name[length] && name[length] != '#'))
        return NULL;
    /* A file may have a '#' in its own name. */
    uint32_t asset = name[length] ? kp_find_asset(&edit->before, name) : KP_NONE;
    return asset == KP_NONE || edit->before.assets.items[asset].piece ? name + length : NULL;
}

const char *kp_moved_name(kp_edit *edit, const kp_move *move, const char *name)
{
    if (move->from_renamed && kp_equal_folded(name, move->from_renamed))
        return move->to_renamed;
    const char *part = kp_part_of(edit, name, move->from);
    return part ? kp_arena_format(&edit->arena, "%s%s", move->to, part) : NULL;
}

static bool names_asset(const kp_field *field)
{
    return field->kind == KP_FIELD_NEEDS || field->kind == KP_FIELD_WEAK ||
           field->kind == KP_FIELD_NEXT || field->kind == KP_FIELD_FRAMES;
}

/* Whether there is anything to follow a file that has moved already, as after a killed `mv`. */
static bool is_in_records(const kp_edit *edit, const char *name)
{
    KP_EACH (record, &edit->store.assets.all) {
        if (kp_part_of(edit, record->name, name))
            return true;
        KP_EACH (field, &record->fields)
            if (names_asset(field) && kp_part_of(edit, field->value, name))
                return true;
    }
    return false;
}

static bool rename_records(kp_edit *edit, const kp_move *move, kp_diag *diag)
{
    kp_records *records = &edit->store.assets;
    for (size_t i = 0, count = records->all.count; i < count; i++) {
        kp_stored *record = &records->all.items[i];
        KP_EACH (field, &record->fields) {
            const char *target =
                names_asset(field) ? kp_moved_name(edit, move, field->value) : NULL;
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

/* The file goes to the asset folder with the longest `at` that starts its new name. In a tie, it
 * stays in the folder that holds it now. */
static const char *path_for(kp_edit *edit, const kp_move *move)
{
    const char *path = NULL;
    size_t best_rank = 0;
    KP_EACH (folder, &edit->loaded->folders) {
        const char *dir = folder->dir;
        const char *inside = kp_path_join(&edit->arena, dir, "x");
        bool holds_it = strncmp(move->from_path, inside, strlen(inside) - 1) == 0;
        size_t rank = 1 + 2 * strlen(folder->at) + holds_it;
        if (kp_starts_with(move->to, folder->at) && rank > best_rank) {
            path = kp_path_join(&edit->arena, dir, move->to + strlen(folder->at));
            best_rank = rank;
        }
    }
    return path;
}

static bool find_paths(kp_edit *edit, kp_move *move, kp_diag *diag)
{
    uint32_t from = kp_find_asset(&edit->before, move->from);
    uint32_t to = kp_find_asset(&edit->before, move->to);
    if (from == KP_NONE)
        return (to != KP_NONE && is_in_records(edit, move->from)) ||
               kp_refuse_unknown_asset(edit, move->from, diag);
    const kp_asset *asset = &edit->before.assets.items[from];
    if (asset->piece) {
        kp_fail(diag, KP_NOWHERE, "'%s' is a piece, which has no file of its own", move->from);
        return kp_cure(diag, "move its sheet");
    }
    if (to != KP_NONE && (to != from || kp_equal(asset->name, move->to))) {
        kp_fail(diag, KP_NOWHERE, "there is an asset '%s' already", move->to);
        return kp_cure(diag, "choose another name");
    }
    move->from_path = asset->path;
    move->to_path = path_for(edit, move);
    if (move->to_path)
        return true;
    kp_fail(diag, KP_NOWHERE, "no asset folder can hold '%s'", move->to);
    return kp_cure(diag, "start the name with the `at` of one of them");
}

/* A built map reads its tilesets and templates without referring to them, so build each again. */
static void check_maps(kp_catalog *catalog, kp_diag *diag)
{
    for (uint32_t asset = 0; asset < catalog->assets.count; asset++)
        if (kp_type_of(catalog->assets.items[asset].type)->import)
            kp_try_scanning_cooked(catalog, asset, diag);
}

/* An error in the records refuses the move. Other errors are listed for the user to fix. */
static bool check_move(kp_edit *edit, kp_move *move, kp_diag *diag)
{
    kp_diag found = {0};
    bool is_valid = kp_try_edit(edit, &found), ok = true;
    if (kp_find_asset(&edit->after, move->to) == KP_NONE) {
        kp_fail(diag, KP_NOWHERE, "as '%s' the file would be no asset", move->to);
        ok = kp_cure(diag, "choose a name that is neither hidden nor ignored");
    }
    if (is_valid)
        check_maps(&edit->after, &found);
    KP_EACH (message, &found.messages) {
        if (!message->is_error)
            continue;
        kp_place place = message->place;
        place.file = place.file ? kp_arena_string(&edit->arena, place.file) : NULL;
        if (place.file && kp_equal(place.file, KP_KESA_FILE))
            ok = kp_fail(diag, place, "%s", message->cause);
        KP_PUSH(&move->breaks,
                (kp_break){"error", kp_arena_string(&edit->arena, message->cause), NULL, place});
    }
    kp_diag_free(&found);
    kp_find_broken_symbols(edit, move, is_valid);
    return ok;
}

static const char *with_extension_of(kp_edit *edit, const char *name, const char *other)
{
    return kp_arena_join(&edit->arena, name, (size_t)(kp_path_extension(name) - name),
                         kp_path_extension(other));
}

/* An asset that a cooker renames may be moved by either name, and both change. */
static void find_both_names(kp_edit *edit, kp_move *move)
{
    uint32_t index = kp_find_asset(&edit->before, move->from);
    const kp_asset *asset = index == KP_NONE ? NULL : &edit->before.assets.items[index];
    if (!asset || !asset->new_name)
        return;
    if (kp_equal_folded(kp_path_extension(move->to), kp_path_extension(asset->new_name)))
        move->to = with_extension_of(edit, move->to, asset->name);
    move->from = asset->name;
    move->from_renamed = asset->new_name;
    move->to_renamed = with_extension_of(edit, move->to, asset->new_name);
}

bool kp_move_asset(kp_edit *edit, const char *from, const char *to, kp_move *move, kp_diag *diag)
{
    *move = (kp_move){.from = kp_name_typed(edit, from, diag)};
    if (!move->from)
        return false;
    if (kp_ends_with_folded(to, "/") || kp_ends_with_folded(to, "\\"))
        to = kp_arena_format(&edit->arena, "%s%s", to, kp_path_leaf(move->from));
    move->to = kp_name_typed(edit, to, diag);
    if (!move->to)
        return false;
    find_both_names(edit, move);
    if (!find_paths(edit, move, diag))
        return false;
    if (edit->old_errors.errors)
        kp_warn(diag, KP_NOWHERE, "the project has errors, so more may break than is listed");
    kp_find_broken_references(edit, move, diag);
    if ((edit->is_strict && diag->warnings) || !rename_records(edit, move, diag) ||
        (move->from_path && !kp_move_file(move->from_path, move->to_path, diag)))
        return false;
    if (check_move(edit, move, diag) && kp_write_edit(edit, diag))
        return true;
    if (move->from_path && !edit->is_written)
        kp_move_file(move->to_path, move->from_path, diag);
    return false;
}
