/* Stops a piece of work that has used too much processor time or was cancelled, wherever it is
 * stuck. Watching costs the work a lock at each end, and no system call.
 *
 * Stopped work does not return: its stack is dropped. So it must keep track elsewhere of all that
 * it owns, and it is stopped only while it says that it is interruptible. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

typedef struct kp_watchdog kp_watchdog;

typedef enum kp_ending { KP_FINISHED, KP_OUT_OF_TIME, KP_CANCELLED, KP_ABANDONED } kp_ending;

/* Where the system refuses a thread, nothing is watched. */
kp_watchdog *kp_start_watchdog(void);
void kp_stop_watchdog(kp_watchdog *dog);

/* Runs `work` on the calling thread. It may take `seconds`, and starts as not interruptible.
 * `cancelled` may be NULL. A watchdog watches one piece of work at a time. */
kp_ending kp_run_watched(kp_watchdog *dog, double seconds, const atomic_bool *cancelled,
                         void (*work)(void *context), void *context);

/* The rest may be called only by that work. */

/* Changes the time that it may take, counted from its beginning. */
void kp_allow(kp_watchdog *dog, double seconds);

/* Returns the earlier setting. Interruptible code must not allocate, lock or make system calls.
 * Work that is overdue stops as soon as it becomes interruptible. */
bool kp_set_interruptible(kp_watchdog *dog, bool is_interruptible);

_Noreturn void kp_abandon_work(kp_watchdog *dog);
