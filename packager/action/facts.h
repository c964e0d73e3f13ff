/* What is known of a source as it is now. Facts are kept in the cache under the file's stamp, so
 * that a file which has not changed is not read. All of this is thread-safe. */
#pragma once

#include "packager/action/runner.h"

typedef enum kp_mark {
    KP_HAS_CONTENT = 1 << 0, /* its digest is known */
    KP_ENDS_SEEN = 1 << 1,   /* its two ends have been looked at, which tells the next two */
    KP_HAS_FOOTER = 1 << 2,
    KP_SUGGESTS_STOCK = 1 << 3,
    KP_SEEN_AS_TEXT = 1 << 4,
    KP_SEEN_AS_BINARY = 1 << 5,
} kp_mark;

/* Looks all sources up at once, which is quicker than one at a time in the order of a walk. */
void kp_recall_facts(kp_runner *runner);

/* These two are for files, and not for products. */
unsigned kp_marks_of(kp_runner *runner, const kp_source *source);
void kp_add_marks(kp_runner *runner, const kp_source *source, unsigned marks);

/* The digest of its bytes, as kp_content_digest gives it. Reads the file if that is not known. */
bool kp_content_of(kp_runner *runner, const kp_source *source, kp_digest *content, kp_diag *diag);
void kp_learn_content(kp_runner *runner, const kp_source *source, kp_digest content);

/* Appends the whole file, and learns its digest from that. */
bool kp_read_and_learn(kp_runner *runner, const kp_source *source, kp_buffer *out, kp_diag *diag);

/* KEA_TYPE_TEXT or KEA_TYPE_BINARY, by the file's start. 0, with an error, if it is unreadable. */
uint32_t kp_plain_type(kp_runner *runner, const kp_source *source, kp_diag *diag);

/* What that last gave for the source, in any version. 0 if it was never asked. */
uint32_t kp_last_plain_type(kp_runner *runner, const kp_source *source);
