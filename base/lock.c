#include "base/lock.h"

#include "base/clock.h"
#include "base/system.h"

#include <errno.h>

bool kp_open_lock_file(kp_lock *lock, const char *path, kp_diag *diag)
{
    /* Not inherited: a compiler cache's server would hold it for ever. */
    *lock = (kp_lock){kp_open_descriptor(path, KP_OPEN_ANY), path};
    return lock->descriptor >= 0 || kp_fail_errno(diag, path, "write");
}

bool kp_pause_for_lock(unsigned tries_so_far)
{
    enum { QUIET_TRIES = 250, PAUSE_MILLISECONDS = 2 };
    kp_sleep(PAUSE_MILLISECONDS);
    return tries_so_far >= QUIET_TRIES;
}

bool kp_take_lock(kp_lock *lock, const char *path, void (*before_waiting)(void), kp_diag *diag)
{
    if (!kp_open_lock_file(lock, path, diag))
        return false;
    bool is_long = false;
    for (unsigned tries = 0; !is_long; tries++) {
        if (kp_lock_file(lock->descriptor, false))
            return true;
        if (errno != EAGAIN)
            break;
        is_long = kp_pause_for_lock(tries);
    }
    if (is_long && before_waiting)
        before_waiting();
    while (!kp_lock_file(lock->descriptor, true)) {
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
    kp_close_descriptor(lock->descriptor);
    lock->descriptor = -1;
}

bool kp_try_lock_byte(const kp_lock *lock, uint64_t offset, bool *is_taken, kp_diag *diag)
{
    *is_taken = kp_lock_file_byte(lock->descriptor, offset);
    return *is_taken || errno == EAGAIN || errno == EACCES || errno == EINTR ||
           kp_fail_errno(diag, lock->path, "lock");
}
