/* What Aseprite's JSON says beyond its frames: `meta.frameTags` and `meta.slices`. */
#pragma once

#include "packager/formats/atlas.h"

typedef struct kp_animation {
    const char *name;
    const char *direction; /* "forward", "reverse", "pingpong" or "pingpong_reverse" */
    const char *repeat;    /* digits; "" where it has no end */
    uint32_t first, last;  /* of the file's frames */
} kp_animation;
typedef KP_ARRAY(kp_animation) kp_animations;

/* Appends the tags to a heap array whose texts live in `arena`. `path` is for messages. */
bool kp_read_animations(const char *path, const void *bytes, size_t size, size_t frame_count,
                        kp_arena *arena, kp_animations *animations, kp_diag *diag);

/* Appends the frames of one round, as they are played. A ping-pong shows each end once. */
void kp_play_order(const kp_animation *animation, kp_indices *frames);

/* Gives the frames the pivot of the slice with this name, or of any slice if it is "". */
bool kp_read_pivots(const char *path, const void *bytes, size_t size, const char *slice,
                    kp_named_frames *frames, kp_diag *diag);
