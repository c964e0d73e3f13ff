/* Taking turns with other processes. The system frees a lock when its holder dies. */
#pragma once

#include "base/diag.h"

typedef struct kp_lock {
    int descriptor;
} kp_lock;

/* Makes the file if need be. If another process has it, calls `before_waiting`, which may be NULL,
 * and waits. */
bool kp_take_lock(kp_lock *lock, const char *path, void (*before_waiting)(void), kp_diag *diag);
void kp_release_lock(kp_lock *lock);
