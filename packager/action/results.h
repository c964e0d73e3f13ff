/* How results lie in the cache. A note is a byte that says whether it may be recalled, the size of
 * the answers, the answers, and what the action itself noted. */
#pragma once

#include "packager/action/action.h"

typedef struct kp_remark {
    kp_outcome outcome;
    kp_diag messages;
} kp_remark;

/* `content` stands for the source. */
kp_digest kp_action_key(const kp_batch *batch, const kp_action *action, kp_digest content);

/* That stand-in: false while the source would have to be read for it. */
bool kp_recall_input(kp_runner *runner, const kp_batch *batch, const kp_action *action,
                     kp_digest *content);

void kp_append_result_note(kp_buffer *out, const kp_call *call, bool may_be_recalled);

/* Whether it may be recalled and has asked nothing, so that its key says all. */
bool kp_is_plain_result(const kp_cache *cache, uint32_t item);

/* The item with that key if it is still fresh, or else KP_NONE. Sets `*changed` to what the first
 * question with another answer was about, if there is one. */
uint32_t kp_find_fresh(kp_cache *cache, const kp_batch *batch, size_t number, kp_digest key,
                       const char **changed);
