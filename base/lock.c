#include "base/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

bool kp_take_lock(kp_lock *lock, const char *path, void (*before_waiting)(void), kp_diag *diag)
{
    /* Not inherited: a compiler cache's server would hold it for ever. */
    lock->descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock->descriptor < 0)
        return kp_fail_errno(diag, path, "write");
    if (flock(lock->descriptor, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno == EWOULDBLOCK)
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
