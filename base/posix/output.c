#include "base/output.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/posix/stamp.h"
#include "base/table.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_START ".keapack-"
#define TEMPORARY_END ".tmp"
enum { TEMPORARY_DIGITS = 16 };

bool kp_make_folders(const char *path, kp_diag *diag)
{
    if (!path[0] || kp_look(path, NULL) == KP_FOLDER)
        return true;
    kp_buffer partial = {0};
    bool ok = true;
    for (const char *rest = path; ok && *rest;) {
        size_t length = 1 + strcspn(rest + 1, "/");
        kp_append(&partial, rest, length);
        rest += length;
        if (mkdir(partial.data, 0777) != 0) {
            int cause = errno == EEXIST ? ENOTDIR : errno;
            ok = kp_look(partial.data, NULL) == KP_FOLDER;
            errno = cause;
        }
    }
    if (!ok)
        kp_fail_errno(diag, partial.data, "make the folder");
    kp_buffer_free(&partial);
    return ok;
}

/* Another program may take the name at any moment. Not every disk can rule that out. */
static bool rename_apart(const char *from, const char *to, bool may_be_one)
{
    if (!may_be_one && renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return true;
    bool is_unknown = errno == EINVAL || errno == ENOSYS || errno == EOPNOTSUPP;
    return (may_be_one || is_unknown) && rename(from, to) == 0;
}

bool kp_move_file(const char *from, const char *to, kp_diag *diag)
{
    /* Where the disk ignores letter case, both may be one file. */
    struct stat source, target;
    if (lstat(to, &target) == 0 && (strcasecmp(from, to) != 0 || lstat(from, &source) != 0 ||
                                    source.st_ino != target.st_ino)) {
        kp_fail(diag, KP_IN(to), "cannot move a file here: the name is taken");
        return kp_cure(diag, "choose another name");
    }
    kp_arena arena = {0};
    bool ok =
        kp_make_folders(kp_path_folder(&arena, to), diag) &&
        (rename_apart(from, to, strcasecmp(from, to) == 0) || kp_fail_errno(diag, from, "move"));
    kp_arena_free(&arena);
    return ok;
}

bool kp_remove_file(const char *path, kp_diag *diag)
{
    return unlink(path) == 0 || errno == ENOENT || kp_fail_errno(diag, path, "remove");
}

/* The run that held the lock may have renamed or removed the file, so ask this once locked. */
static bool has_name(int descriptor, int folder, const char *path)
{
    struct stat held, named;
    return fstat(descriptor, &held) == 0 &&
           fstatat(folder, path, &named, AT_SYMLINK_NOFOLLOW) == 0 && named.st_ino == held.st_ino;
}

static bool is_temporary(const char *leaf)
{
    if (!kp_starts_with(leaf, TEMPORARY_START))
        return false;
    const char *digits = leaf + strlen(TEMPORARY_START);
    return strspn(digits, "0123456789abcdef") == TEMPORARY_DIGITS &&
           kp_equal(digits + TEMPORARY_DIGITS, TEMPORARY_END);
}

static bool is_first_visit(const char *folder)
{
    static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
    static kp_table visited;
    uint64_t key = kp_hash(folder, strlen(folder));
    pthread_mutex_lock(&guard);
    bool is_first = kp_table_get(&visited, key) == KP_NONE;
    kp_table_set(&visited, key, 0);
    pthread_mutex_unlock(&guard);
    return is_first;
}

/* A temporary file that nobody has locked is a killed run's. */
static void remove_litter(const char *folder)
{
    DIR *listing = is_first_visit(folder) ? opendir(folder) : NULL;
    if (!listing)
        return;
    int at = dirfd(listing);
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (!is_temporary(entry->d_name))
            continue;
        int descriptor = openat(at, entry->d_name, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
        if (descriptor < 0 && errno == EACCES) /* another user's; only NFS needs to write to lock */
            descriptor = openat(at, entry->d_name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
        if (descriptor < 0)
            continue;
        if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 && has_name(descriptor, at, entry->d_name))
            unlinkat(at, entry->d_name, 0);
        close(descriptor);
    }
    closedir(listing);
}

static int open_locked(const char *path)
{
    for (;;) {
        int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (descriptor < 0)
            return -1;
        struct stat held;
        bool locked = flock(descriptor, LOCK_EX) == 0 && fstat(descriptor, &held) == 0;
        if (locked && has_name(descriptor, AT_FDCWD, path)) {
            if (held.st_nlink <= 1)
                return descriptor;
            locked = unlink(path) == 0; /* writing would change the file under its other name */
        }
        int cause = errno;
        close(descriptor);
        errno = cause;
        if (!locked && cause != EINTR)
            return -1;
    }
}

static struct {
    pthread_mutex_t lock;
    const char *path;
} unfinished = {.lock = PTHREAD_MUTEX_INITIALIZER};

void kp_remove_unfinished_file(void)
{
    pthread_mutex_lock(&unfinished.lock);
    if (unfinished.path)
        unlink(unfinished.path);
    pthread_mutex_unlock(&unfinished.lock);
}

void kp_output_close(kp_output *output)
{
    pthread_mutex_lock(&unfinished.lock);
    if (unfinished.path == output->path)
        unfinished.path = NULL;
    pthread_mutex_unlock(&unfinished.lock);
    if (output->descriptor >= 0)
        close(output->descriptor);
    output->descriptor = -1;
    kp_arena_free(&output->arena);
}

bool kp_output_open(kp_output *output, const char *path, kp_diag *diag)
{
    *output = (kp_output){.descriptor = -1};
    kp_file_kind kind = kp_look(path, NULL);
    if (kind == KP_FOLDER || kind == KP_SPECIAL) {
        kp_fail(diag, KP_IN(path), "cannot write: this is not a regular file");
        return kp_cure(diag, "name a file to write");
    }
    const char *folder = kp_path_folder(&output->arena, path), *leaf = kp_path_leaf(path);
    output->path = kp_arena_string(&output->arena, path);
    output->temporary =
        kp_arena_format(&output->arena, "%s/" TEMPORARY_START "%0*" PRIx64 TEMPORARY_END, folder,
                        TEMPORARY_DIGITS, kp_hash(leaf, strlen(leaf)));
    if (kp_make_folders(folder, diag)) {
        remove_litter(folder);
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
    *output = (kp_output){.descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666)};
    if (output->descriptor < 0)
        return kp_fail_errno(diag, path, "write");
    output->path = output->temporary = kp_arena_string(&output->arena, path);
    pthread_mutex_lock(&unfinished.lock);
    unfinished.path = output->path;
    pthread_mutex_unlock(&unfinished.lock);
    return true;
}

void kp_touch(const char *path)
{
    utimensat(AT_FDCWD, path, NULL, 0);
}

void kp_output_reserve(const kp_output *output, uint64_t size)
{
    fallocate(output->descriptor, 0, 0, (off_t)size);
}

void kp_output_start_sync(const kp_output *output)
{
    sync_file_range(output->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
}

static bool sync_file(const kp_output *output, kp_diag *diag)
{
    return fsync(output->descriptor) == 0 || kp_fail_errno(diag, output->path, "sync");
}

bool kp_output_write_at(const kp_output *output, uint64_t offset, const void *bytes, size_t size,
                        kp_diag *diag)
{
    for (size_t done = 0; done < size;) {
        ssize_t put = pwrite(output->descriptor, (const char *)bytes + done, size - done,
                             (off_t)(offset + done));
        if (put >= 0)
            done += (size_t)put;
        else if (errno != EINTR)
            return kp_fail_errno(diag, output->path, "write");
    }
    return true;
}

bool kp_output_truncate(const kp_output *output, uint64_t size, kp_diag *diag)
{
    return ftruncate(output->descriptor, (off_t)size) == 0 ||
           kp_fail_errno(diag, output->path, "write");
}

/* Any trouble in reading counts as a difference, so the file is simply replaced. */
static bool matches_old_file(kp_output *output)
{
    enum { CHUNK = 1 << 16 };
    kp_diag ignored = {0};
    kp_input old, fresh = {.path = output->path, .descriptor = output->descriptor};
    bool same = kp_input_open(&old, output->path, &ignored) &&
                (uint64_t)lseek(output->descriptor, 0, SEEK_END) == old.stamp.size;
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
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return true; /* a drop-box folder can be written but not opened */
    bool ok = fsync(descriptor) == 0 || errno == EINVAL || kp_fail_errno(diag, folder, "sync");
    close(descriptor);
    return ok;
}

static bool replace_old_file(kp_output *output, kp_diag *diag)
{
    if (rename(output->temporary, output->path) != 0)
        return kp_fail_errno(diag, output->path, "replace");
    struct stat status;
    output->stamp = fstat(output->descriptor, &status) == 0 ? kp_stamp_of(&status) : (kp_stamp){0};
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
        unlink(output->temporary);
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
    kp_output output = {.path = path, .descriptor = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC)};
    off_t end = output.descriptor < 0 ? -1 : lseek(output.descriptor, 0, SEEK_END);
    bool ok = end < 0 ? kp_fail_errno(diag, path, "write")
                      : kp_output_write_at(&output, (uint64_t)end, bytes, size, diag);
    kp_output_close(&output);
    return ok;
}
