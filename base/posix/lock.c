#include "base/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

bool kp_open_lock_file(kp_lock *lock, const char *path, kp_diag *diag)
{
    /* Not inherited: a compiler cache's server would hold it for ever. */
    *lock = (kp_lock){open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666), path};
    return lock->descriptor >= 0 || kp_fail_errno(diag, path, "write");
}

bool kp_pause_for_lock(unsigned tries_so_far)
{
    enum { QUIET_TRIES = 250, PAUSE_NANOSECONDS = 2000000 };
    nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
    return tries_so_far >= QUIET_TRIES;
}

bool kp_take_lock(kp_lock *lock, const char *path, void (*before_waiting)(void), kp_diag *diag)
{
    if (!kp_open_lock_file(lock, path, diag))
        return false;
    bool is_long = false;
    for (unsigned tries = 0; !is_long; tries++) {
        if (flock(lock->descriptor, LOCK_EX | LOCK_NB) == 0)
            return true;
        if (errno != EWOULDBLOCK)
            break;
        is_long = kp_pause_for_lock(tries);
    }
    if (is_long && before_waiting)
        before_waiting();
    while (flock(lock->descriptor, LOCK_EX) != 0) {
        if (errno != EINTR) {
            kp_fail_errno(diag, path, "lock");
            kp_release_lock(lock);
            return false;
        }
    }
    return true;
}

void kp_release_lock(kp_lock *lock)
{
    close(lock->descriptor);
    lock->descriptor = -1;
}

static bool set_byte(const kp_lock *lock, uint64_t offset, short type)
{
    struct flock range = {
        .l_type = type, .l_whence = SEEK_SET, .l_start = (off_t)offset, .l_len = 1};
    return fcntl(lock->descriptor, F_OFD_SETLK, &range) == 0;
}

bool kp_try_lock_byte(const kp_lock *lock, uint64_t offset, bool *is_taken, kp_diag *diag)
{
    *is_taken = set_byte(lock, offset, F_WRLCK);
    return *is_taken || errno == EAGAIN || errno == EACCES || errno == EINTR ||
           kp_fail_errno(diag, lock->path, "lock");
}

void kp_unlock_byte(const kp_lock *lock, uint64_t offset)
{
    set_byte(lock, offset, F_UNLCK);
}
