/* The outcome of a SKU's last packing, kept with all that it depended on. While none of that has
 * changed, packing again could only repeat it, and need not begin. */
#pragma once

#include "packager/pack/writer.h"
#include "packager/workspace/pack.h"

typedef struct kp_memo {
    const char *path; /* NULL where there can be no memo */
    kp_digest key;
    size_t first_message; /* the warnings from this one on belong to the outcome */
    kp_arena arena;
} kp_memo;

/* It needs only the workspace's sources. Call it before reading the link. */
void kp_begin_memo(kp_memo *memo, kp_workspace *workspace, const kp_pack_request *request,
                   const kp_diag *diag);

/* Returns the result and adds its warnings; or NULL if there is work to do. */
json_t *kp_recall_memo(const kp_memo *memo, kp_diag *diag);

/* `others` are the other files that were written. Failing costs the next run only time. */
void kp_keep_memo(const kp_memo *memo, json_t *result, const kp_pack_files *packs,
                  const kp_strings *others, const kp_diag *diag);
void kp_free_memo(kp_memo *memo);
