/* Taking turns with other processes. The system frees a lock when its holder dies. */
#pragma once

#include "base/diag.h"

typedef struct kp_lock {
    int descriptor;
    const char *path; /* borrowed */
} kp_lock;

/* Makes the file if need be. If another process has it, calls `before_waiting`, which may be NULL,
 * and waits. */
bool kp_take_lock(kp_lock *lock, const char *path, void (*before_waiting)(void), kp_diag *diag);
void kp_release_lock(kp_lock *lock);

/* One file can also hold many locks, one for each byte offset below 2^62. They exclude other
 * kp_locks, even in this process, but not threads that share this one. The file stays empty.
 * kp_release_lock frees them all. */
bool kp_open_lock_file(kp_lock *lock, const char *path, kp_diag *diag);

/* Never waits. A byte that another holds is no error: `*is_taken` is then false. */
bool kp_try_lock_byte(const kp_lock *lock, uint64_t offset, bool *is_taken, kp_diag *diag);
void kp_unlock_byte(const kp_lock *lock, uint64_t offset);

/* Sleeps between two tries. Returns true once the wait is long enough to tell the user of it. */
bool kp_pause_for_lock(unsigned tries_so_far);
