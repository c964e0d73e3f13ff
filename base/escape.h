/* A way out of a piece of work that drops its stack, for base/watchdog.c. */
#pragma once

#include "base/threads.h"

typedef struct kp_escape kp_escape;

/* `must_leave` is asked while an interrupted thread stands still, so it may only use atomics. Once
 * it has said yes, it must say no. Release the result with free(). */
kp_escape *kp_new_escape(bool (*must_leave)(void *context), void *context);

/* Makes the calling thread the one that the functions below mean. */
void kp_bind_escape(kp_escape *escape);

/* These two are for that thread. The first returns false if the work was left. */
bool kp_run_escapable(kp_escape *escape, kp_task *work, void *context);
_Noreturn void kp_take_escape(kp_escape *escape);

/* These two are for another. An interruption may come to nothing, so repeat it. */
bool kp_processor_seconds(const kp_escape *escape, double *seconds);
void kp_interrupt(kp_escape *escape);
