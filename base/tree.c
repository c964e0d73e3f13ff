#include "base/tree.h"

#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

typedef struct folder {
    const char *path; /* "" or ending in a slash */
    uint32_t parent;
    dev_t device;
    ino_t inode;
} folder;

typedef struct walk {
    const char *root;
    kp_tree_visitor *visit;
    void *context;
    kp_diag *diag;
    kp_arena arena;
    kp_buffer path;
    KP_ARRAY(folder) folders;
} walk;

static bool is_ancestor(const walk *w, uint32_t index, const struct stat *status)
{
    for (; index != KP_NONE; index = w->folders.items[index].parent) {
        const folder *above = &w->folders.items[index];
        if (above->inode == status->st_ino && above->device == status->st_dev)
            return true;
    }
    return false;
}

static bool visit_entry(walk *w, uint32_t parent, int descriptor, const char *leaf)
{
    kp_truncate(&w->path, 0);
    kp_append_string(&w->path, w->folders.items[parent].path);
    kp_append_string(&w->path, leaf);
    kp_tree_entry entry = {.path = w->path.data, .leaf = leaf};

    struct stat status;
    if (fstatat(descriptor, leaf, &status, 0) != 0) {
        if (errno != ENOENT && errno != ELOOP && errno != ENOTDIR)
            return kp_fail_errno(w->diag, kp_path_join(&w->arena, w->root, entry.path), "read");
        w->visit(w->context, &entry);
        return true;
    }
    entry.stamp = kp_stamp_of(&status);
    entry.kind = S_ISDIR(status.st_mode) ? KP_FOLDER : KP_SPECIAL;
    if (S_ISREG(status.st_mode))
        entry.kind = KP_FILE;
    if (!w->visit(w->context, &entry) || entry.kind != KP_FOLDER)
        return true;

    if (is_ancestor(w, parent, &status)) {
        kp_warn(w->diag, KP_IN(kp_path_join(&w->arena, w->root, entry.path)),
                "this link leads back to a folder that holds it, so it is not followed");
        kp_cure(w->diag, "remove the link");
    } else {
        const char *path = kp_arena_format(&w->arena, "%s/", entry.path);
        KP_PUSH(&w->folders, (folder){path, parent, status.st_dev, status.st_ino});
    }
    return true;
}

static bool visit_folder(walk *w, uint32_t index)
{
    const char *path = kp_path_join(&w->arena, w->root, w->folders.items[index].path);
    DIR *listing = opendir(path[0] ? path : ".");
    if (!listing)
        return kp_fail_errno(w->diag, path, "list the folder");
    bool ok = true;
    while (ok) {
        errno = 0;
        const struct dirent *item = readdir(listing);
        if (!item) {
            ok = errno == 0 || kp_fail_errno(w->diag, path, "list the folder");
            break;
        }
        ok = item->d_name[0] == '.' || visit_entry(w, index, dirfd(listing), item->d_name);
    }
    closedir(listing);
    return ok;
}

bool kp_walk_tree(const char *root, kp_tree_visitor *visit, void *context, kp_diag *diag)
{
    struct stat status;
    if (stat(root, &status) != 0)
        return kp_fail_errno(diag, root, "list the folder");
    walk w = {.root = root, .visit = visit, .context = context, .diag = diag};
    KP_PUSH(&w.folders, (folder){"", KP_NONE, status.st_dev, status.st_ino});
    bool ok = true;
    for (uint32_t next = 0; ok && next < w.folders.count; next++)
        ok = visit_folder(&w, next);
    free(w.folders.items);
    kp_buffer_free(&w.path);
    kp_arena_free(&w.arena);
    return ok;
}
