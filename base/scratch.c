#include "base/scratch.h"

#include "base/output.h"
#include "base/path.h"
#include "base/system.h"
#include "base/text.h"

#include <errno.h>

/* Removes the folder's files, and appends its folders. */
static void empty_folder(const char *path, kp_strings *folders, kp_arena *arena)
{
    kp_buffer names = {0};
    kp_unprotect_folder(path);
    kp_list_folder(path, &names);
    for (size_t at = 0; at < names.size; at += strlen(names.data + at) + 1) {
        const char *inner = kp_path_join(arena, path, names.data + at);
        if (!kp_remove_name(inner) && errno == EISDIR)
            KP_PUSH(folders, inner);
    }
    kp_buffer_free(&names);
}

bool kp_remove_tree(const char *path, kp_diag *diag)
{
    if (kp_remove_name(path) || errno == ENOENT)
        return true;
    if (errno != EISDIR)
        return kp_fail_errno(diag, path, "remove");
    kp_arena arena = {0};
    kp_strings folders = {0};
    KP_PUSH(&folders, path);
    for (size_t i = 0; i < folders.count; i++)
        empty_folder(folders.items[i], &folders, &arena);
    bool ok = true;
    for (size_t i = folders.count; ok && i-- > 0;)
        ok = kp_remove_folder(folders.items[i]) || errno == ENOENT ||
             kp_fail_errno(diag, folders.items[i], "remove");
    free(folders.items);
    kp_arena_free(&arena);
    return ok;
}

bool kp_replace_tree(const char *from, const char *to, kp_diag *diag)
{
    kp_arena arena = {0};
    bool ok = kp_remove_tree(to, diag) && kp_make_folders(kp_path_folder(&arena, to), diag) &&
              (kp_rename(from, to, true) || kp_fail_errno(diag, from, "move"));
    kp_arena_free(&arena);
    return ok;
}
