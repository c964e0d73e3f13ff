#include "base/output.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/system.h"
#include "base/table.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>

static bool check_name(const char *path, const char *action, kp_diag *diag)
{
    const char *fault = kp_file_name_fault(kp_path_leaf(path));
    if (!fault)
        return true;
    kp_fail(diag, KP_IN(path), "cannot %s: %s", action, fault);
    return kp_cure(diag, "choose another name");
}

static bool make_folder(const char *path, kp_diag *diag)
{
    if (kp_file_name_fault(kp_path_leaf(path)))
        return kp_look(path, NULL) == KP_FOLDER || check_name(path, "make the folder", diag);
    if (kp_make_folder(path))
        return true;
    int cause = errno == EEXIST ? ENOTDIR : errno;
    if (kp_look(path, NULL) == KP_FOLDER)
        return true;
    errno = cause;
    return kp_fail_errno(diag, path, "make the folder");
}

bool kp_make_folders(const char *path, kp_diag *diag)
{
    if (!path[0] || kp_look(path, NULL) == KP_FOLDER)
        return true;
    kp_buffer partial = {0};
    kp_append(&partial, path, kp_path_root_length(path));
    bool ok = path[partial.size] || kp_fail_errno(diag, path, "make the folder");
    for (const char *rest = path + partial.size; ok && *rest;) {
        size_t length = 1 + strcspn(rest + 1, "/");
        kp_append(&partial, rest, length);
        rest += length;
        ok = make_folder(partial.data, diag);
    }
    kp_buffer_free(&partial);
    return ok;
}

bool kp_move_file(const char *from, const char *to, kp_diag *diag)
{
    /* Where the disk ignores letter case, both may be one file. */
    kp_file_facts source, target;
    bool is_taken = kp_facts_at(to, false, &target);
    if (is_taken &&
        !(kp_facts_at(from, false, &source) && source.stamp.inode == target.stamp.inode &&
          source.device == target.device && kp_equal_folded(from, to))) {
        kp_fail(diag, KP_IN(to), "cannot move a file here: the name is taken");
        return kp_cure(diag, "choose another name");
    }
    kp_arena arena = {0};
    bool ok = check_name(to, "move a file here", diag) &&
              kp_make_folders(kp_path_folder(&arena, to), diag) &&
              (kp_rename(from, to, is_taken) || kp_fail_errno(diag, from, "move"));
    kp_arena_free(&arena);
    return ok;
}

bool kp_remove_file(const char *path, kp_diag *diag)
{
    return kp_remove_name(path) || errno == ENOENT || kp_fail_errno(diag, path, "remove");
}

/* The run that held the lock may have renamed or removed the file, so ask this once locked. */
static bool has_name(int descriptor, const char *path)
{
    kp_file_facts held, named;
    return kp_facts_of(descriptor, &held) && kp_facts_at(path, false, &named) &&
           named.stamp.inode == held.stamp.inode;
}

static bool is_temporary(const char *leaf)
{
    if (!kp_starts_with(leaf, KP_TEMPORARY_START))
        return false;
    const char *digits = leaf + strlen(KP_TEMPORARY_START);
    return strspn(digits, "0123456789abcdef") == KP_TEMPORARY_DIGITS &&
           kp_equal(digits + KP_TEMPORARY_DIGITS, KP_TEMPORARY_END);
}

static bool is_first_visit(const char *folder)
{
    static kp_table visited;
    uint64_t key = kp_hash(folder, strlen(folder));
    kp_enter(kp_named_mutex(KP_LITTER_MUTEX));
    bool is_first = kp_table_get(&visited, key) == KP_NONE;
    kp_table_set(&visited, key, 0);
    kp_leave(kp_named_mutex(KP_LITTER_MUTEX));
    return is_first;
}

/* A temporary file that nobody has locked is a killed run's. */
static void remove_litter(const char *folder, kp_arena *arena)
{
    kp_buffer names = {0};
    if (is_first_visit(folder))
        kp_list_folder(folder, &names);
    for (size_t at = 0; at < names.size; at += strlen(names.data + at) + 1) {
        if (!is_temporary(names.data + at))
            continue;
        const char *path = kp_path_join(arena, folder, names.data + at);
        int descriptor = kp_open_descriptor(path, KP_OPEN_TO_LOCK);
        if (descriptor < 0)
            continue;
        if (kp_lock_file(descriptor, false) && has_name(descriptor, path))
            kp_remove_name(path);
        kp_close_descriptor(descriptor);
    }
    kp_buffer_free(&names);
}

static int open_locked(const char *path)
{
    for (;;) {
        int descriptor = kp_open_descriptor(path, KP_OPEN_NO_LINK);
        if (descriptor < 0)
            return -1;
        kp_file_facts held;
        bool locked = kp_lock_file(descriptor, true) && kp_facts_of(descriptor, &held);
        if (locked && has_name(descriptor, path)) {
            if (held.names <= 1)
                return descriptor;
            locked = kp_remove_name(path); /* writing would change the file under its other name */
        }
        int cause = errno;
        kp_close_descriptor(descriptor);
        errno = cause;
        if (!locked && cause != EINTR)
            return -1;
    }
}

static const char *unfinished_path;

void kp_remove_unfinished_file(void)
{
    kp_enter(kp_named_mutex(KP_UNFINISHED_MUTEX));
    if (unfinished_path)
        kp_remove_name(unfinished_path);
    kp_leave(kp_named_mutex(KP_UNFINISHED_MUTEX));
}

void kp_output_close(kp_output *output)
{
    kp_enter(kp_named_mutex(KP_UNFINISHED_MUTEX));
    if (unfinished_path == output->path)
        unfinished_path = NULL;
    kp_leave(kp_named_mutex(KP_UNFINISHED_MUTEX));
    if (output->descriptor >= 0)
        kp_close_descriptor(output->descriptor);
    output->descriptor = -1;
    kp_arena_free(&output->arena);
}

bool kp_output_open(kp_output *output, const char *path, kp_diag *diag)
{
    *output = (kp_output){.descriptor = -1};
    if (!check_name(path, "write", diag))
        return false;
    kp_file_kind kind = kp_look(path, NULL);
    if (kind == KP_FOLDER || kind == KP_SPECIAL) {
        kp_fail(diag, KP_IN(path), "cannot write: this is not a regular file");
        return kp_cure(diag, "name a file to write");
    }
    const char *folder = kp_path_folder(&output->arena, path), *leaf = kp_path_leaf(path);
    output->path = kp_arena_string(&output->arena, path);
    output->temporary =
        kp_arena_format(&output->arena, "%s/" KP_TEMPORARY_START "%0*" PRIx64 KP_TEMPORARY_END,
                        folder, KP_TEMPORARY_DIGITS, kp_hash(leaf, strlen(leaf)));
    if (kp_make_folders(folder, diag)) {
        remove_litter(folder, &output->arena);
        output->descriptor = open_locked(output->temporary);
        if (output->descriptor < 0)
            kp_fail_errno(diag, path, "write");
        else if (kp_output_truncate(output, 0, diag))
            return true;
    }
    kp_output_abandon(output);
    return false;
}

bool kp_output_create(kp_output *output, const char *path, kp_diag *diag)
{
    *output = (kp_output){.descriptor = -1};
    if (!check_name(path, "write", diag))
        return false;
    output->descriptor = kp_open_descriptor(path, KP_OPEN_NEW);
    if (output->descriptor < 0)
        return kp_fail_errno(diag, path, "write");
    output->path = output->temporary = kp_arena_string(&output->arena, path);
    kp_enter(kp_named_mutex(KP_UNFINISHED_MUTEX));
    unfinished_path = output->path;
    kp_leave(kp_named_mutex(KP_UNFINISHED_MUTEX));
    return true;
}

/* Replacing a large file takes as long as freeing its cached pages does. That is better done while
 * the disk is still at work. */
static bool sync_file(const kp_output *output, kp_diag *diag)
{
    kp_output_start_sync(output);
    kp_drop_cached_pages(output->path);
    return kp_sync_file(output->descriptor) || kp_fail_errno(diag, output->path, "sync");
}

bool kp_output_write_at(const kp_output *output, uint64_t offset, const void *bytes, size_t size,
                        kp_diag *diag)
{
    for (size_t done = 0; done < size;) {
        int64_t put = kp_write_some_at(output->descriptor, offset + done,
                                       (const char *)bytes + done, size - done);
        if (put >= 0)
            done += (size_t)put;
        else if (errno != EINTR)
            return kp_fail_errno(diag, output->path, "write");
    }
    return true;
}

bool kp_output_truncate(const kp_output *output, uint64_t size, kp_diag *diag)
{
    return kp_set_file_size(output->descriptor, size) || kp_fail_errno(diag, output->path, "write");
}

/* Any trouble in reading counts as a difference, so the file is simply replaced. */
static bool matches_old_file(kp_output *output)
{
    enum { CHUNK = 1 << 16 };
    kp_diag ignored = {0};
    kp_input old, fresh = {.path = output->path, .descriptor = output->descriptor};
    kp_file_facts facts;
    bool same = kp_input_open(&old, output->path, &ignored) &&
                kp_facts_of(output->descriptor, &facts) && facts.stamp.size == old.stamp.size;
    for (uint64_t at = 0; same && at < old.stamp.size; at += CHUNK) {
        char a[CHUNK], b[CHUNK];
        size_t size = old.stamp.size - at < CHUNK ? (size_t)(old.stamp.size - at) : CHUNK;
        same = kp_input_read_at(&old, at, a, size, &ignored) &&
               kp_input_read_at(&fresh, at, b, size, &ignored) && memcmp(a, b, size) == 0;
    }
    output->stamp = old.stamp;
    kp_input_close(&old);
    kp_diag_free(&ignored);
    return same;
}

static bool sync_folder(kp_output *output, kp_diag *diag)
{
    const char *folder = kp_path_folder(&output->arena, output->path);
    return kp_sync_folder(folder) || kp_fail_errno(diag, folder, "sync");
}

static bool replace_old_file(kp_output *output, kp_diag *diag)
{
    if (!kp_replace_file(output->descriptor, output->temporary, output->path))
        return kp_fail_errno(diag, output->path, "replace");
    kp_file_facts facts;
    output->stamp = kp_facts_of(output->descriptor, &facts) ? facts.stamp : (kp_stamp){0};
    return true;
}

bool kp_output_commit_all(kp_output *outputs, size_t count, kp_diag *diag)
{
    bool ok = true;
    for (kp_output *output = outputs; output < outputs + count; output++) {
        output->changed = ok && !matches_old_file(output);
        ok = ok && (!output->changed || !output->durable || sync_file(output, diag));
    }
    size_t replaced = 0;
    for (kp_output *output = outputs; output < outputs + count; output++) {
        if (ok && output->changed && !(ok = replace_old_file(output, diag)) && replaced)
            kp_detail(diag, "files that go with it are new already: run again to finish");
        output->changed = output->changed && ok;
        replaced += output->changed;
    }
    for (kp_output *output = outputs; output < outputs + count; output++) {
        ok = ok && (!output->changed || !output->durable || sync_folder(output, diag));
        (output->changed ? kp_output_close : kp_output_abandon)(output);
    }
    return ok;
}

bool kp_output_commit(kp_output *output, kp_diag *diag)
{
    return kp_output_commit_all(output, 1, diag);
}

void kp_output_abandon(kp_output *output)
{
    if (output->descriptor >= 0)
        kp_remove_name(output->temporary);
    kp_output_close(output);
}

bool kp_write_file(const char *path, const void *bytes, size_t size, kp_diag *diag)
{
    kp_output output;
    if (!kp_output_open(&output, path, diag))
        return false;
    if (kp_output_write_at(&output, 0, bytes, size, diag))
        return kp_output_commit(&output, diag);
    kp_output_abandon(&output);
    return false;
}

bool kp_append_to_file(const char *path, const void *bytes, size_t size, kp_diag *diag)
{
    kp_output output = {.path = path, .descriptor = kp_open_descriptor(path, KP_OPEN_EXISTING)};
    kp_file_facts facts;
    bool ok = output.descriptor >= 0 && kp_facts_of(output.descriptor, &facts)
                  ? kp_output_write_at(&output, facts.stamp.size, bytes, size, diag)
                  : kp_fail_errno(diag, path, "write");
    kp_output_close(&output);
    return ok;
}
