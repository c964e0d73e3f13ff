#include "base/scratch.h"

#include "base/output.h"
#include "base/path.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Removes the folder's files, and appends its folders. */
static void empty_folder(const char *path, kp_strings *folders, kp_arena *arena)
{
    chmod(path, S_IRWXU);
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (!kp_equal(entry->d_name, ".") && !kp_equal(entry->d_name, "..") &&
            unlinkat(dirfd(folder), entry->d_name, 0) != 0 && errno == EISDIR)
            KP_PUSH(folders, kp_path_join(arena, path, entry->d_name));
    if (folder)
        closedir(folder);
}

bool kp_remove_tree(const char *path, kp_diag *diag)
{
    if (unlink(path) == 0 || errno == ENOENT)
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
        ok = rmdir(folders.items[i]) == 0 || errno == ENOENT ||
             kp_fail_errno(diag, folders.items[i], "remove");
    free(folders.items);
    kp_arena_free(&arena);
    return ok;
}

bool kp_replace_tree(const char *from, const char *to, kp_diag *diag)
{
    kp_arena arena = {0};
    bool ok = kp_remove_tree(to, diag) && kp_make_folders(kp_path_folder(&arena, to), diag) &&
              (rename(from, to) == 0 || kp_fail_errno(diag, from, "move"));
    kp_arena_free(&arena);
    return ok;
}

void kp_fix_file_time(const char *path)
{
    enum { YEAR_2000 = 946684800 };
    utimensat(AT_FDCWD, path, (struct timespec[]){{YEAR_2000, 0}, {YEAR_2000, 0}}, 0);
}
