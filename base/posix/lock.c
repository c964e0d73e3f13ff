#include "base/lock.h"

#include "base/system.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

bool kp_lock_file(int descriptor, bool waits)
{
    return flock(descriptor, waits ? LOCK_EX : LOCK_EX | LOCK_NB) == 0;
}

static bool set_byte(int descriptor, uint64_t offset, short type)
{
    struct flock range = {
        .l_type = type, .l_whence = SEEK_SET, .l_start = (off_t)offset, .l_len = 1};
    return fcntl(descriptor, F_OFD_SETLK, &range) == 0;
}

void kp_unlock_byte(const kp_lock *lock, uint64_t offset)
{
    set_byte(lock->descriptor, offset, F_UNLCK);
}

bool kp_lock_file_byte(int descriptor, uint64_t offset)
{
    return set_byte(descriptor, offset, F_WRLCK);
}
