/* Says why an action had to run. */
#pragma once

#include "packager/action/action.h"

/* What is known of one that is done. */
typedef struct kp_finished {
    kp_digest content;
    bool has_run; /* else another asset or another run had the same result */
    bool has_warned;
    const char *reason;  /* as the action gave it */
    const char *changed; /* as kp_find_fresh gave it */
} kp_finished;

/* Enters it in its asset's history, and in the runner's log if it ran. Thread-safe. */
void kp_log_action(kp_runner *runner, const kp_batch *batch, const kp_action *action,
                   const kp_finished *how);

/* Puts the log in order of name from `first` on, since threads finish in any order. */
void kp_sort_log(kp_runner *runner, size_t first);
