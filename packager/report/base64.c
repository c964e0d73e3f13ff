#include "packager/report/base64.h"

void kp_append_base64(kp_buffer *out, const void *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const unsigned char *in = bytes;
    char *text = kp_extend(out, (size + 2) / 3 * 4);
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < size ? in[at + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            *text++ = (char)(at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=');
    }
}
