/* A thread that notices when a piece of work has used too much processor time, wherever it is
 * stuck. Watching costs the work a lock at each end, and no system call. */
#pragma once

typedef struct kp_watchdog kp_watchdog;

/* Runs on the watchdog's thread, and must not return. Until then the work cannot get past any
 * function below, so what it set before kp_watch is safe to read. */
typedef void kp_bark(void *context, double seconds);

/* Where the system refuses a thread, nothing is watched. */
kp_watchdog *kp_start_watchdog(kp_bark *bark, void *context);
void kp_stop_watchdog(kp_watchdog *dog);

/* Work begins on the calling thread, and may take `seconds`. */
void kp_watch(kp_watchdog *dog, double seconds);
/* Changes what the work in progress may take, counted from its beginning. */
void kp_allow(kp_watchdog *dog, double seconds);
void kp_end_watch(kp_watchdog *dog);
