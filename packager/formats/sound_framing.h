/* What a sound's container says, where libsndfile leaves it out: it decodes what is left of a
 * damaged file without a word, trusts every stated size, and ignores the speakers. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"

#include <stdint.h>

typedef struct kp_framing {
    kp_buffer bytes;   /* the file as libsndfile should see it */
    const char *doubt; /* worth a warning; may be NULL */
    uint32_t speakers; /* as a WAV's channel mask; 0 if not stated */
    bool has_vorbis_order, is_opus, is_big_endian;
    kp_buffer sampler;   /* a WAV's `smpl` chunk */
    kp_strings comments; /* of an Ogg or a FLAC, each KEY=VALUE */
    kp_arena arena;
    /* A FLAC's stated length, or 0. It is wiped from `bytes`, so that reading can go past it. */
    uint64_t frames;
} kp_framing;

/* Returns what is wrong with the file, or NULL. `out` starts zeroed; free it either way. */
const char *kp_read_framing(const unsigned char *bytes, size_t size, kp_framing *out);
void kp_free_framing(kp_framing *framing);

uint32_t kp_word_at(const unsigned char *at, bool is_big_endian);
