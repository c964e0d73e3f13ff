/* The loop that an artist marked in a sound: in a WAV's `smpl` chunk, or in Vorbis comments. */
#pragma once

#include "base/diag.h"

typedef struct kp_loop {
    bool is_marked;
    uint64_t start, end; /* sample frames; `end` is the one after the last, or 0 for the sound's */
    bool may_overshoot;  /* by one frame, since programs disagree on whether the end is played */
} kp_loop;

/* For a file that kp_decode_sound has decoded at `rate`. `path` is for messages. */
bool kp_read_loop(const char *path, const void *bytes, size_t size, uint32_t rate, kp_loop *loop,
                  kp_diag *diag);

#define KP_LOOP_CURE "correct the loop in the file, or give it `loop_points = false`"
