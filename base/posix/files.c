#include "base/files.h"

#include "base/system.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

const char *kp_error_text(kp_arena *arena, int code)
{
    return kp_arena_string(arena, strerror(code));
}

static int64_t nanoseconds(struct timespec time)
{
    /* Unsigned, because a file dated centuries away must wrap rather than overflow. */
    return (int64_t)((uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec);
}

static bool take_facts(int result, const struct stat *status, kp_file_facts *facts)
{
    if (result != 0)
        return false;
    kp_file_kind kind = S_ISDIR(status->st_mode) ? KP_FOLDER : KP_SPECIAL;
    *facts = (kp_file_facts){S_ISREG(status->st_mode) ? KP_FILE : kind,
                             {(uint64_t)status->st_size, status->st_ino,
                              nanoseconds(status->st_mtim), nanoseconds(status->st_ctim)},
                             status->st_dev,
                             status->st_nlink};
    return true;
}

bool kp_facts_of(int descriptor, kp_file_facts *facts)
{
    struct stat status;
    return take_facts(fstat(descriptor, &status), &status, facts);
}

bool kp_facts_at(const char *path, bool follows_link, kp_file_facts *facts)
{
    struct stat status;
    return take_facts(follows_link ? stat(path, &status) : lstat(path, &status), &status, facts);
}

bool kp_facts_in(int descriptor, const char *folder, const char *leaf, kp_file_facts *facts)
{
    (void)folder;
    struct stat status;
    return take_facts(fstatat(descriptor, leaf, &status, 0), &status, facts);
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

int kp_open_descriptor(const char *path, kp_opening opening)
{
    static const int flags[] = {[KP_OPEN_FILE] = O_RDONLY | O_NONBLOCK,
                                [KP_OPEN_STREAM] = O_RDONLY,
                                [KP_OPEN_FOLDER] = O_RDONLY | O_DIRECTORY,
                                [KP_OPEN_EXISTING] = O_WRONLY | O_NONBLOCK,
                                [KP_OPEN_NEW] = O_RDWR | O_CREAT | O_EXCL,
                                [KP_OPEN_ANY] = O_RDWR | O_CREAT,
                                [KP_OPEN_NO_LINK] = O_RDWR | O_CREAT | O_NOFOLLOW,
                                [KP_OPEN_TO_LOCK] = O_RDWR | O_NOFOLLOW | O_NONBLOCK};
    int descriptor = open(path, flags[opening] | O_CLOEXEC, 0666);
    /* Only NFS needs to write to lock. */
    if (descriptor < 0 && errno == EACCES && opening == KP_OPEN_TO_LOCK)
        return open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    return descriptor;
}

int kp_open_standard_input(void)
{
    return dup(STDIN_FILENO);
}

void kp_close_descriptor(int descriptor)
{
    close(descriptor);
}

int64_t kp_read_some(int descriptor, void *bytes, size_t size)
{
    return read(descriptor, bytes, size);
}

int64_t kp_read_some_at(int descriptor, uint64_t offset, void *bytes, size_t size)
{
    return pread(descriptor, bytes, size, (off_t)offset);
}

bool kp_list_folder(const char *path, kp_buffer *names)
{
    DIR *listing = opendir(path);
    if (!listing)
        return false;
    for (;;) {
        errno = 0;
        const struct dirent *item = readdir(listing);
        if (!item)
            break;
        if (!kp_equal(item->d_name, ".") && !kp_equal(item->d_name, ".."))
            kp_append(names, item->d_name, strlen(item->d_name) + 1);
    }
    int cause = errno;
    closedir(listing);
    errno = cause;
    return !cause;
}
