#include "base/lock.h"

#include "base/windows/win32.h"

/* A lock on Windows keeps others from reading its bytes, so a whole file's lies past any end. */
#define WHOLE_FILE (UINT64_C(1) << 62)

typedef struct held_byte {
    int descriptor;
    uint64_t offset;
} held_byte;

/* Windows refuses a byte even to its holder, so the held ones are listed. */
static SRWLOCK guard = SRWLOCK_INIT;
static KP_ARRAY(held_byte) held;

static bool lock_byte(int descriptor, uint64_t offset, bool waits)
{
    OVERLAPPED place = kp_at_offset(offset);
    DWORD flags = LOCKFILE_EXCLUSIVE_LOCK | (waits ? 0 : LOCKFILE_FAIL_IMMEDIATELY);
    if (!kp_checked(LockFileEx(kp_handle(descriptor), flags, 0, 1, 0, &place)))
        return false;
    AcquireSRWLockExclusive(&guard);
    KP_PUSH(&held, (held_byte){descriptor, offset});
    ReleaseSRWLockExclusive(&guard);
    return true;
}

bool kp_lock_file(int descriptor, bool waits)
{
    return lock_byte(descriptor, WHOLE_FILE, waits);
}

bool kp_lock_file_byte(int descriptor, uint64_t offset)
{
    bool is_held = false;
    AcquireSRWLockShared(&guard);
    KP_EACH (byte, &held)
        is_held = is_held || (byte->descriptor == descriptor && byte->offset == offset);
    ReleaseSRWLockShared(&guard);
    return is_held || lock_byte(descriptor, offset, false);
}

/* All of the descriptor's, if `offset` is NULL. */
static void release(int descriptor, const uint64_t *offset)
{
    AcquireSRWLockExclusive(&guard);
    for (size_t i = held.count; i-- > 0;) {
        held_byte *byte = &held.items[i];
        if (byte->descriptor != descriptor || (offset && byte->offset != *offset))
            continue;
        OVERLAPPED place = kp_at_offset(byte->offset);
        UnlockFileEx(kp_handle(descriptor), 0, 1, 0, &place);
        *byte = held.items[--held.count];
    }
    ReleaseSRWLockExclusive(&guard);
}

void kp_unlock_byte(const kp_lock *lock, uint64_t offset)
{
    release(lock->descriptor, &offset);
}

void kp_release_locks_of(int descriptor)
{
    release(descriptor, NULL);
}
