/* A three-way merge of assets.kesa or tags.ket, record by record. */
#pragma once

#include "base/diag.h"

typedef struct kp_merge_paths {
    const char *base, *ours, *theirs;
} kp_merge_paths;

/* Replaces `ours`. A record that the two sides changed in different ways is an error, and is
 * written between conflict markers. If a file cannot be read, `ours` is left as it was. */
bool kp_merge_records(kp_merge_paths paths, bool holds_tags, kp_diag *diag);
