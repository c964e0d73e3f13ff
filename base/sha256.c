#include "base/sha256.h"

#include <string.h>

static const char digits[16] = "0123456789abcdef";

kp_sha256 kp_sha256_of(const void *bytes, size_t size)
{
    kp_sha256_state *state = kp_start_sha256();
    kp_add_to_sha256(state, bytes, size);
    return kp_finish_sha256(state);
}

bool kp_same_sha256(kp_sha256 a, kp_sha256 b)
{
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

kp_sha256_text kp_format_sha256(kp_sha256 digest)
{
    kp_sha256_text shown = {0};
    for (size_t i = 0; i < sizeof digest.bytes; i++) {
        shown.text[2 * i] = digits[digest.bytes[i] >> 4];
        shown.text[2 * i + 1] = digits[digest.bytes[i] & 15];
    }
    return shown;
}

bool kp_parse_sha256(const char *text, size_t length, kp_sha256 *digest)
{
    if (length != 2 * sizeof digest->bytes)
        return false;
    *digest = (kp_sha256){0};
    for (size_t i = 0; i < length; i++) {
        const char *digit = memchr(digits, text[i], sizeof digits);
        if (!digit)
            return false;
        digest->bytes[i / 2] = (unsigned char)(digest->bytes[i / 2] << 4 | (digit - digits));
    }
    return true;
}
