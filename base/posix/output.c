#include "base/output.h"

#include "base/scratch.h"
#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int64_t kp_write_some_at(int descriptor, uint64_t offset, const void *bytes, size_t size)
{
    return pwrite(descriptor, bytes, size, (off_t)offset);
}

bool kp_set_file_size(int descriptor, uint64_t size)
{
    return ftruncate(descriptor, (off_t)size) == 0;
}

bool kp_sync_file(int descriptor)
{
    return fsync(descriptor) == 0;
}

bool kp_sync_folder(const char *path)
{
    int descriptor = kp_open_descriptor(path, KP_OPEN_FOLDER);
    if (descriptor < 0)
        return true; /* a drop-box folder can be written but not opened */
    int cause = fsync(descriptor) == 0 || errno == EINVAL ? 0 : errno;
    close(descriptor);
    errno = cause;
    return !cause;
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

void kp_drop_cached_pages(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    if (descriptor < 0)
        return;
    posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED);
    close(descriptor);
}

bool kp_make_executable(const char *path, kp_diag *diag)
{
    return chmod(path, S_IRWXU) == 0 || kp_fail_errno(diag, path, "make executable");
}

void kp_fix_file_time(const char *path)
{
    enum { YEAR_2000 = 946684800 };
    utimensat(AT_FDCWD, path, (struct timespec[]){{YEAR_2000, 0}, {YEAR_2000, 0}}, 0);
}

bool kp_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0;
}

bool kp_remove_folder(const char *path)
{
    return rmdir(path) == 0;
}

void kp_unprotect_folder(const char *path)
{
    chmod(path, S_IRWXU);
}

bool kp_remove_name(const char *path)
{
    return unlink(path) == 0;
}

/* Another program may take the name at any moment. Not every disk can rule that out. */
bool kp_rename(const char *from, const char *to, bool replaces)
{
    if (!replaces && renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return true;
    bool is_unknown = errno == EINVAL || errno == ENOSYS || errno == EOPNOTSUPP;
    return (replaces || is_unknown) && rename(from, to) == 0;
}

bool kp_replace_file(int descriptor, const char *from, const char *to)
{
    (void)descriptor;
    return rename(from, to) == 0;
}
