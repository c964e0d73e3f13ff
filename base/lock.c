#include "base/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

/* A short wait is not worth a word. */
enum { QUIET_NAPS = 100, NAP_NANOSECONDS = 5000000 };

bool kp_take_lock(kp_lock *lock, const char *path, void (*before_waiting)(void), kp_diag *diag)
{
    /* Not inherited: a compiler cache's server would hold it for ever. */
    lock->descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock->descriptor < 0)
        return kp_fail_errno(diag, path, "write");
    for (int naps = QUIET_NAPS; naps > 0; naps--) {
        if (flock(lock->descriptor, LOCK_EX | LOCK_NB) == 0)
            return true;
        if (errno == EWOULDBLOCK && naps > 1)
            nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    }
    if (errno == EWOULDBLOCK && before_waiting)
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
