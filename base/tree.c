/* Goes a level at a time: lists all its folders, then looks at all that they hold. Either step is
 * cut into shares for threads, so that one huge folder is as quick as many small ones. */
#include "base/tree.h"

#include "base/path.h"
#include "base/system.h"
#include "base/threads.h"

#include <errno.h>
#include <string.h>

enum { FOLDERS_A_SHARE = 8, LEAVES_A_SHARE = 512 };

typedef struct folder {
    const char *path; /* "" or ending in a slash */
    const char *full_path;
    uint32_t parent;
    uint64_t device, inode;
} folder;

typedef struct leaf {
    const char *name;
    uint32_t folder;
} leaf;

typedef struct finding {
    int error;
    kp_file_kind kind;
    kp_stamp stamp;
    uint64_t device;
} finding;

/* The result of one share of either step. */
typedef struct slot {
    kp_buffer names[FOLDERS_A_SHARE]; /* each with its NUL */
    int errors[FOLDERS_A_SHARE];
    finding findings[LEAVES_A_SHARE];
} slot;

typedef struct walk {
    const char *root;
    kp_tree_visitor *visit;
    void *context;
    kp_diag *diag;
    kp_arena arena, level_arena;
    kp_buffer path;
    KP_ARRAY(folder) folders, next_level; /* apart, because threads read the former */
    size_t level_start;
    KP_ARRAY(leaf) leaves;
    slot *slots;
} walk;

static size_t share_size(size_t total, size_t share, size_t most)
{
    return total - share * most < most ? total - share * most : most;
}

/* Callers keep what they are given in that order, and later work on it then stays in the caches. */
static void sort_names(kp_buffer *names)
{
    kp_strings each = {0};
    kp_buffer sorted = {0};
    for (size_t at = 0; at < names->size; at += strlen(names->data + at) + 1)
        if (names->data[at] != '.')
            KP_PUSH(&each, names->data + at);
    KP_SORT(&each, kp_compare_strings);
    KP_EACH (name, &each)
        kp_append(&sorted, *name, strlen(*name) + 1);
    free(each.items);
    kp_buffer_free(names);
    *names = sorted;
}

/* Returns an errno, or 0. */
static int list_folder(const char *path, kp_buffer *names)
{
    kp_truncate(names, 0);
    int error = kp_list_folder(path, names) ? 0 : errno;
    sort_names(names);
    return error;
}

static void list_share(void *context, size_t share, size_t place, unsigned worker)
{
    (void)worker;
    const walk *w = context;
    const folder *first = &w->folders.items[w->level_start + share * FOLDERS_A_SHARE];
    slot *s = &w->slots[place];
    for (size_t i = 0; i < share_size(w->folders.count - w->level_start, share, FOLDERS_A_SHARE);
         i++)
        s->errors[i] = list_folder(first[i].full_path, &s->names[i]);
}

static bool take_names(void *context, size_t share, size_t place)
{
    walk *w = context;
    const slot *s = &w->slots[place];
    for (size_t i = 0; i < share_size(w->folders.count - w->level_start, share, FOLDERS_A_SHARE);
         i++) {
        uint32_t index = (uint32_t)(w->level_start + share * FOLDERS_A_SHARE + i);
        errno = s->errors[i];
        if (errno)
            return kp_fail_errno(w->diag, w->folders.items[index].full_path, "list the folder");
        const char *names = kp_arena_copy(&w->level_arena, s->names[i].data, s->names[i].size, 1);
        for (size_t at = 0; at < s->names[i].size; at += strlen(names + at) + 1)
            KP_PUSH(&w->leaves, (leaf){names + at, index});
    }
    return true;
}

static finding look_at(int descriptor, const char *path, const char *name)
{
    kp_file_facts facts;
    if (descriptor < 0 || !kp_facts_in(descriptor, path, name, &facts))
        return (finding){.error = errno};
    return (finding){0, facts.kind, facts.stamp, facts.device};
}

static void look_at_share(void *context, size_t share, size_t place, unsigned worker)
{
    (void)worker;
    const walk *w = context;
    const leaf *leaves = &w->leaves.items[share * LEAVES_A_SHARE];
    int descriptor = -1;
    for (size_t i = 0; i < share_size(w->leaves.count, share, LEAVES_A_SHARE); i++) {
        if (descriptor >= 0 && leaves[i].folder != leaves[i - 1].folder) {
            kp_close_descriptor(descriptor);
            descriptor = -1;
        }
        const char *path = w->folders.items[leaves[i].folder].full_path;
        if (descriptor < 0)
            descriptor = kp_open_descriptor(path, KP_OPEN_FOLDER);
        w->slots[place].findings[i] = look_at(descriptor, path, leaves[i].name);
    }
    if (descriptor >= 0)
        kp_close_descriptor(descriptor);
}

static bool is_ancestor(const walk *w, uint32_t index, const finding *found)
{
    for (; index != KP_NONE; index = w->folders.items[index].parent) {
        const folder *above = &w->folders.items[index];
        if (above->inode == found->stamp.inode && above->device == found->device)
            return true;
    }
    return false;
}

static bool visit_leaf(walk *w, const leaf *at, const finding *found)
{
    kp_truncate(&w->path, 0);
    kp_append_string(&w->path, w->folders.items[at->folder].path);
    kp_append_string(&w->path, at->name);
    kp_tree_entry entry = {w->path.data, at->name, found->kind, found->stamp};
    int error = found->error;
    if (error && error != ENOENT && error != ELOOP && error != ENOTDIR) {
        const char *path = kp_path_join(&w->arena, w->root, entry.path);
        errno = error;
        return kp_fail_errno(w->diag, path, "read");
    }
    if (!w->visit(w->context, &entry) || entry.kind != KP_FOLDER)
        return true;

    const char *full_path =
        kp_path_join(&w->arena, w->root, kp_arena_string(&w->arena, entry.path));
    if (is_ancestor(w, at->folder, found)) {
        kp_warn(w->diag, KP_IN(full_path),
                "this link leads back to a folder that holds it, so it is not followed");
        kp_cure(w->diag, "remove the link");
    } else {
        KP_PUSH(&w->next_level, (folder){kp_arena_format(&w->arena, "%s/", entry.path), full_path,
                                         at->folder, found->device, found->stamp.inode});
    }
    return true;
}

static bool visit_share(void *context, size_t share, size_t place)
{
    walk *w = context;
    for (size_t i = 0; i < share_size(w->leaves.count, share, LEAVES_A_SHARE); i++)
        if (!visit_leaf(w, &w->leaves.items[share * LEAVES_A_SHARE + i],
                        &w->slots[place].findings[i]))
            return false;
    return true;
}

static bool walk_level(walk *w, unsigned jobs)
{
    w->level_start = w->folders.count;
    KP_EACH (next, &w->next_level)
        KP_PUSH(&w->folders, *next);
    size_t shares = (w->next_level.count + FOLDERS_A_SHARE - 1) / FOLDERS_A_SHARE;
    w->next_level.count = w->leaves.count = 0;
    bool ok = kp_run_pipeline(&(kp_pipeline){shares, jobs, w, list_share, take_names});
    shares = (w->leaves.count + LEAVES_A_SHARE - 1) / LEAVES_A_SHARE;
    ok = ok && kp_run_pipeline(&(kp_pipeline){shares, jobs, w, look_at_share, visit_share});
    kp_arena_free(&w->level_arena);
    return ok;
}

bool kp_walk_tree_on(unsigned jobs, const char *root, kp_tree_visitor *visit, void *context,
                     kp_diag *diag)
{
    kp_file_facts facts;
    if (!kp_facts_at(root, true, &facts))
        return kp_fail_errno(diag, root, "list the folder");
    size_t slots = jobs > 1 ? kp_pipeline_slots(jobs) : 1;
    walk w = {root, visit, context, diag, .slots = kp_alloc(slots, sizeof(slot))};
    KP_PUSH(&w.next_level, (folder){"", root, KP_NONE, facts.device, facts.stamp.inode});
    bool ok = true;
    while (ok && w.next_level.count)
        ok = walk_level(&w, jobs);
    for (size_t i = 0; i < slots * FOLDERS_A_SHARE; i++)
        kp_buffer_free(&w.slots[i / FOLDERS_A_SHARE].names[i % FOLDERS_A_SHARE]);
    free(w.slots);
    free(w.folders.items);
    free(w.next_level.items);
    free(w.leaves.items);
    kp_buffer_free(&w.path);
    kp_arena_free(&w.arena);
    return ok;
}

bool kp_walk_tree(const char *root, kp_tree_visitor *visit, void *context, kp_diag *diag)
{
    return kp_walk_tree_on(1, root, visit, context, diag);
}

void kp_remove_empty_folder(const char *path)
{
    kp_remove_folder(path);
}
