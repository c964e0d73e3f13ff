#include "base/files.h"

#include "base/posix/stamp.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static int64_t nanoseconds(struct timespec time)
{
    /* Unsigned, because a file dated centuries away must wrap rather than overflow. */
    return (int64_t)((uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec);
}

kp_stamp kp_stamp_of(const struct stat *status)
{
    return (kp_stamp){.size = (uint64_t)status->st_size,
                      .inode = status->st_ino,
                      .modified = nanoseconds(status->st_mtim),
                      .changed = nanoseconds(status->st_ctim)};
}

bool kp_same_stamp(kp_stamp a, kp_stamp b)
{
    return a.size == b.size && a.inode == b.inode && a.modified == b.modified &&
           a.changed == b.changed;
}

kp_file_kind kp_look(const char *path, kp_stamp *stamp)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return KP_ABSENT;
    if (stamp)
        *stamp = kp_stamp_of(&status);
    if (S_ISREG(status.st_mode))
        return KP_FILE;
    return S_ISDIR(status.st_mode) ? KP_FOLDER : KP_SPECIAL;
}

bool kp_is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

const char *kp_real_path(kp_arena *arena, const char *path)
{
    char *resolved = realpath(path, NULL);
    const char *kept = resolved ? kp_arena_string(arena, resolved) : NULL;
    free(resolved);
    return kept;
}

static bool adopt(kp_input *input, const char *path, int descriptor, bool regular_only,
                  kp_diag *diag)
{
    *input = (kp_input){.path = path, .descriptor = descriptor};
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        kp_fail_errno(diag, path, "open");
    } else if (S_ISDIR(status.st_mode)) {
        kp_fail(diag, KP_IN(path), "this is a folder, not a file");
    } else if (regular_only && !S_ISREG(status.st_mode)) {
        kp_fail(diag, KP_IN(path), "this is not a regular file");
    } else {
        input->stamp = kp_stamp_of(&status);
        return true;
    }
    kp_input_close(input);
    return false;
}

bool kp_input_open(kp_input *input, const char *path, kp_diag *diag)
{
    return adopt(input, path, open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), true, diag);
}

bool kp_input_open_stream(kp_input *input, const char *path, kp_diag *diag)
{
    if (kp_equal(path, "-"))
        return adopt(input, "standard input", dup(STDIN_FILENO), false, diag);
    return adopt(input, path, open(path, O_RDONLY | O_CLOEXEC), false, diag);
}

bool kp_input_read(kp_input *input, void *bytes, size_t capacity, size_t *size, kp_diag *diag)
{
    for (*size = 0; *size < capacity;) {
        ssize_t got = read(input->descriptor, (char *)bytes + *size, capacity - *size);
        if (got == 0)
            break;
        if (got > 0)
            *size += (size_t)got;
        else if (errno != EINTR)
            return kp_fail_errno(diag, input->path, "read");
    }
    return true;
}

static bool fail_changed(const kp_input *input, kp_diag *diag)
{
    kp_fail(diag, KP_IN(input->path), "the file changed while keapack was using it");
    return kp_cure(diag, "wait until whatever writes it has finished, then run again");
}

bool kp_input_read_at(const kp_input *input, uint64_t offset, void *bytes, size_t size,
                      kp_diag *diag)
{
    for (size_t done = 0; done < size;) {
        ssize_t got =
            pread(input->descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (got == 0)
            return fail_changed(input, diag);
        if (got > 0)
            done += (size_t)got;
        else if (errno != EINTR)
            return kp_fail_errno(diag, input->path, "read");
    }
    return true;
}

bool kp_input_unchanged(const kp_input *input, kp_stamp expected, kp_diag *diag)
{
    struct stat status;
    if (fstat(input->descriptor, &status) != 0)
        return kp_fail_errno(diag, input->path, "read");
    return kp_same_stamp(kp_stamp_of(&status), expected) || fail_changed(input, diag);
}

void kp_input_close(kp_input *input)
{
    if (input->descriptor >= 0)
        close(input->descriptor);
    input->descriptor = -1;
}

bool kp_read_file(const char *path, const kp_stamp *expected, kp_buffer *out, kp_diag *diag)
{
    kp_input input;
    if (!kp_input_open(&input, path, diag))
        return false;
    size_t start = out->size, size = (size_t)input.stamp.size;
    bool ok = kp_input_read_at(&input, 0, kp_extend(out, size), size, diag) &&
              kp_input_unchanged(&input, expected ? *expected : input.stamp, diag);
    kp_input_close(&input);
    if (!ok)
        kp_truncate(out, start);
    return ok;
}
