/* Sounds as interleaved, little-endian PCM16, with the channels in the order of WAV and FLAC. */
#pragma once

#include "base/buffer.h"
#include "base/diag.h"

#define KP_LARGEST_DECODED_SOUND UINT64_C(2000000000) /* bytes */

typedef struct kp_sound {
    uint32_t rate, channels;
} kp_sound;

/* WAV, Ogg and FLAC, told apart by their contents. Appends the sample frames from range[0] up to
 * range[1], which is 0 for the end. `path` is for messages. Thread-safe. */
bool kp_decode_sound(const char *path, const void *bytes, size_t size, const uint64_t range[2],
                     kp_sound *sound, kp_buffer *samples, kp_diag *diag);
