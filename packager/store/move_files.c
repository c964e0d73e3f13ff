#include "packager/store/move_files.h"

#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"

static bool is_asset_folder(kp_edit *edit, const char *path)
{
    const char *inside = kp_path_join(&edit->arena, path, "x");
    KP_EACH (folder, &edit->loaded->folders)
        if (kp_equal(inside, kp_path_join(&edit->arena, folder->dir, "x")))
            return true;
    return false;
}

/* The folders that move as a whole, each before those in it. Free the items. */
static kp_strings old_folders(kp_edit *edit, const kp_move *move)
{
    kp_strings folders = {0};
    KP_EACH (file, &move->files) {
        const char *path = file->from_path;
        for (size_t i = 0; path && i < file->depth; i++) {
            path = kp_path_folder(&edit->arena, path);
            if (is_asset_folder(edit, path))
                break;
            KP_PUSH(&folders, path);
        }
    }
    KP_SORT_UNIQUE(&folders, kp_compare_strings);
    return folders;
}

/* The folders that must be made, in the same order. */
static kp_strings new_folders(kp_edit *edit, const kp_move *move)
{
    kp_strings folders = {0};
    const char *last = "";
    KP_EACH (file, &move->files) {
        const char *path = file->to_path ? kp_path_folder(&edit->arena, file->to_path) : last;
        if (kp_equal(path, last))
            continue;
        for (last = path; kp_look(path, NULL) != KP_FOLDER && !is_asset_folder(edit, path);
             path = kp_path_folder(&edit->arena, path))
            KP_PUSH(&folders, path);
    }
    KP_SORT_UNIQUE(&folders, kp_compare_strings);
    return folders;
}

static bool refuse_taken(const char *path, const char *action, kp_diag *diag)
{
    kp_fail(diag, KP_IN(path), "cannot %s here: the name is taken", action);
    return kp_cure(diag, "choose another name");
}

static bool exists(const char *path)
{
    return kp_look(path, NULL) != KP_ABSENT || kp_is_link(path);
}

static bool check_folders(kp_edit *edit, const kp_move *move, kp_diag *diag)
{
    kp_strings made = new_folders(edit, move), left = old_folders(edit, move);
    bool ok = true;
    KP_EACH (path, &made)
        ok = ok && (!exists(*path) || refuse_taken(*path, "make a folder", diag));
    /* Its files would be taken out of a folder that others may share. */
    KP_EACH (path, &left) {
        if (!ok || !kp_is_link(*path))
            continue;
        kp_fail(diag, KP_IN(*path),
                "this is a link to a folder, which 'keapack mv' does not empty");
        ok =
            kp_cure(diag, "move the link yourself, then run this again to have the records follow");
    }
    free(made.items);
    free(left.items);
    return ok;
}

static bool check_new_name(kp_edit *edit, const char *path, kp_diag *diag)
{
    for (const char *part = path; !exists(part) && !kp_is_root(part);
         part = kp_path_folder(&edit->arena, part)) {
        const char *fault = kp_file_name_fault(kp_path_leaf(part));
        if (fault) {
            kp_fail(diag, KP_IN(path), "cannot move a file here: %s", fault);
            return kp_cure(diag, "choose another name");
        }
        if (!strchr(part, '/'))
            break;
    }
    return true;
}

bool kp_check_moved_paths(kp_edit *edit, const kp_move *move, kp_diag *diag)
{
    KP_EACH (file, &move->files)
        if (file->to_path && !check_new_name(edit, file->to_path, diag))
            return false;
    /* Where the disk ignores letter case, both paths may be one file. */
    KP_EACH (file, &move->files)
        if (file->to_path && !kp_equal_folded(file->from_path, file->to_path) &&
            exists(file->to_path))
            return refuse_taken(file->to_path, "move a file", diag);
    return check_folders(edit, move, diag);
}

bool kp_check_arrivals(const kp_catalog *catalog, const kp_move *move, kp_diag *diag)
{
    KP_EACH (file, &move->files) {
        if (kp_find_asset(catalog, file->to) != KP_NONE)
            continue;
        kp_fail(diag, KP_NOWHERE, "as '%s' the file would be no asset", file->to);
        return kp_cure(diag, "choose a name that is neither hidden nor ignored");
    }
    return true;
}

/* Only the disk can tell where a link now leads. */
static bool check_listing(const kp_edit *edit, const kp_move *move, kp_diag *diag)
{
    kp_catalog files;
    kp_diag listed_before = {0};
    kp_open_file_catalog(&files, edit->loaded, &listed_before);
    bool ok = kp_check_arrivals(&files, move, diag);
    kp_diag_free(&listed_before);
    kp_free_catalog(&files);
    return ok;
}

static void remove_empty(const kp_strings *folders)
{
    for (size_t i = folders->count; folders->items && i-- > 0;)
        kp_remove_empty_folder(folders->items[i]);
}

void kp_remove_folders_above(kp_edit *edit, const char *path)
{
    while (!exists(path) && !is_asset_folder(edit, path = kp_path_folder(&edit->arena, path)))
        kp_remove_empty_folder(path);
}

static void remove_old_folders(kp_edit *edit, kp_move *move)
{
    kp_strings folders = old_folders(edit, move);
    remove_empty(&folders);
    const char *top = NULL;
    KP_EACH (path, &folders) {
        if ((top && kp_path_below(top, *path)) || !exists(*path))
            continue;
        top = *path;
        KP_PUSH(&move->kept, top);
    }
    free(folders.items);
}

bool kp_move_files(kp_edit *edit, kp_move *move, kp_diag *diag)
{
    kp_strings made = new_folders(edit, move);
    const kp_moved_file *first = move->files.items, *end = first + move->files.count, *file = first;
    while (file < end && (!file->from_path || kp_move_file(file->from_path, file->to_path, diag)))
        file++;
    bool ok = file == end && check_listing(edit, move, diag) && kp_write_edit(edit, diag);
    if (ok) {
        remove_old_folders(edit, move);
    } else if (!edit->is_written) {
        while (file > first)
            if ((--file)->from_path)
                kp_move_file(file->to_path, file->from_path, diag);
        remove_empty(&made);
    }
    free(made.items);
    return ok;
}
