/* The file of updates beside a pack. It is only ever appended to or replaced whole, so a game never
 * meets bytes that change under it. */
#pragma once

#include "packager/pack/writer.h"

typedef struct kp_update_log {
    const char *path; /* borrowed */
    kp_digest base;   /* the pack's fingerprint */
    uint64_t series;
    kp_stamp stamp;
    uint64_t first_size; /* of the update that it started with */
    size_t count;        /* of updates; 0 until it is started, and after a failed write */
} kp_update_log;

/* Whether the file is as the last write left it. */
bool kp_is_log_intact(const kp_update_log *log);

/* Whether so much of it may be outdated that starting it again would pay. `live` is how many GUIDs
 * a new start would hold. */
bool kp_is_log_long(const kp_update_log *log, size_t live);

/* Appends the draft, or with `starts` replaces the file by it. Failure with no error means that the
 * cache had lost a payload. */
bool kp_write_update(kp_update_log *log, const kp_draft *draft, bool starts, kp_runner *runner,
                     kp_diag *diag);

/* The KEA_FRAME_SIZE bytes that go before a patch. */
void kp_fill_frame(unsigned char *frame, uint64_t series, kp_digest base, const void *patch,
                   size_t length);
