/* SHA-256, for names that other programs check. Elsewhere, base/hash.h is faster. */
#pragma once

#include "base/memory.h"

typedef struct kp_sha256 {
    unsigned char bytes[32];
} kp_sha256;

kp_sha256 kp_sha256_of(const void *bytes, size_t size);
kp_sha256 kp_hmac_sha256(const void *key, size_t key_size, const void *bytes, size_t size);

/* For bytes that come in parts. Finishing frees it. */
typedef struct kp_sha256_state kp_sha256_state;
kp_sha256_state *kp_start_sha256(void);
void kp_add_to_sha256(kp_sha256_state *state, const void *bytes, size_t size);
kp_sha256 kp_finish_sha256(kp_sha256_state *state);

bool kp_same_sha256(kp_sha256 a, kp_sha256 b);

/* 64 lower-case hexadecimal digits. */
typedef struct kp_sha256_text {
    char text[65];
} kp_sha256_text;

kp_sha256_text kp_format_sha256(kp_sha256 digest);

/* False unless the `length` characters are such digits. */
bool kp_parse_sha256(const char *text, size_t length, kp_sha256 *digest);
