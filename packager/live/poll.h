/* Finds changes by looking at every file, where the system gives no events. */
#pragma once

#include "packager/live/interests.h"

enum { KP_INTEREST_KINDS = 5 };

/* Zeroed, it is ready. */
typedef struct kp_poller {
    kp_digest seen[KP_INTEREST_KINDS]; /* the stamps of each kind of file */
    double next_time;                  /* by kp_seconds */
} kp_poller;

/* Remembers the files as a request is about to read them. The sources must be up to date. */
void kp_begin_polling(kp_poller *poller, const kp_workspace *workspace,
                      const kp_interests *interests);

/* Tells the workspace of any change since, once that has paused. Returns kp_interest_kind bits. */
unsigned kp_poll(kp_poller *poller, kp_workspace *workspace, const kp_interests *interests);
