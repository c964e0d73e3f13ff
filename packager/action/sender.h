/* Sends results from the local cache to the team's, on threads of its own. */
#pragma once

#include "packager/action/runner.h"

typedef struct kp_sender kp_sender;

/* NULL unless the runner may write to a team's cache. Freeing takes NULL too. */
kp_sender *kp_new_sender(kp_runner *runner);
void kp_free_sender(kp_sender *sender);

/* Queues a shared action's result, unless it may not be recalled. One that is not new is left out
 * if the team had it lately. Thread-safe. */
void kp_offer_result(kp_runner *runner, kp_digest key, uint32_t item, bool is_new);

/* Notes in the local cache that the team has this result now. */
void kp_note_team_has(kp_runner *runner, kp_digest key);

/* Waits for the queue to empty. What was held back is sent only if `is_good`. Call it alone. */
void kp_finish_sending(kp_runner *runner, bool is_good);
