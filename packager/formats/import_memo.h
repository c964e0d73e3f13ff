/* What imports have learnt from the files that they share, so that each is read once. Threads may
 * share a memo. It never notices a change, so make a new one when a file may have changed. */
#pragma once

typedef struct kp_import_memo kp_import_memo;

kp_import_memo *kp_new_import_memo(void);

/* Takes NULL. The results of imports keep no pointer into it. */
void kp_free_import_memo(kp_import_memo *memo);

/* Gives NULL on failure. It must not use the memo. */
typedef void *kp_memo_loader(const void *context);

/* For importers: the value of `key`, which the first caller loads while any others wait. The memo
 * frees it with `release`. A failure is not kept, so each caller gets its own error. */
const void *kp_memo_get(kp_import_memo *memo, const char *key, kp_memo_loader *load,
                        void (*release)(void *value), const void *context);
