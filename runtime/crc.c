/* CRC-32, by the processor's own instructions where it has them. */
#include "kea_inflate.h"

/* Each way takes and gives the register, which is the complement of the checksum. */

#if !defined(KEA_NO_ZLIB) && !defined(KEA_OWN_INFLATE)
#include <zlib.h>

static uint32_t kea_crc_portable(uint32_t crc, const unsigned char *bytes, size_t size)
{
    return size ? ~(uint32_t)crc32(~crc, bytes, (uInt)size) : crc;
}

#else

/* Four bits at a time, which needs no table to be built at run time. */
static uint32_t kea_crc_portable(uint32_t crc, const unsigned char *bytes, size_t size)
{
    static const uint32_t table[16] = {0x00000000, 0x1db71064, 0x3b6e20c8, 0x26d930ac,
                                       0x76dc4190, 0x6b6b51f4, 0x4db26158, 0x5005713c,
                                       0xedb88320, 0xf00f9344, 0xd6d6a3e8, 0xcb61b38c,
                                       0x9b64c2b0, 0x86d3d2d4, 0xa00ae278, 0xbdbdf21c};
    while (size--) {
        crc ^= *bytes++;
        crc = crc >> 4 ^ table[crc & 15];
        crc = crc >> 4 ^ table[crc & 15];
    }
    return crc;
}

#endif

/* Microsoft's libraries lack what __builtin_cpu_supports reads, and gcc 5 cannot ask for this. */
#if defined(__GNUC__) && (__GNUC__ >= 6 || defined(__clang__)) && !defined(_MSC_VER) &&            \
    (defined(__x86_64__) || defined(__i386__))
#include <wmmintrin.h>

#define KEA_CARRYLESS __attribute__((target("sse2,pclmul")))

KEA_CARRYLESS static inline __m128i kea_load128(const unsigned char *bytes)
{
    return _mm_loadu_si128((const __m128i *)(const void *)bytes);
}

/* Moves `sum` forward onto `next`, keeping the remainder. For a distance of n bits, `powers` holds
 * x^(n+32) and x^(n-32) modulo the polynomial, with their 33 bits reversed. */
KEA_CARRYLESS static inline __m128i kea_crc_fold(__m128i sum, __m128i powers, __m128i next)
{
    return _mm_xor_si128(_mm_xor_si128(next, _mm_clmulepi64_si128(sum, powers, 0x00)),
                         _mm_clmulepi64_si128(sum, powers, 0x11));
}

/* Needs 64 bytes or more. Four sums at once keep the multiplier busy. */
KEA_CARRYLESS static uint32_t kea_crc_carryless(const unsigned char *bytes, size_t size)
{
    const __m128i by_64 = _mm_set_epi64x(0x1c6e41596, 0x154442bd4);
    const __m128i by_16 = _mm_set_epi64x(0x0ccaa009e, 0x1751997d0);
    __m128i a = _mm_xor_si128(kea_load128(bytes), _mm_cvtsi32_si128(-1));
    __m128i b = kea_load128(bytes + 16), c = kea_load128(bytes + 32), d = kea_load128(bytes + 48);
    unsigned char rest[32];
    for (bytes += 64, size -= 64; size >= 64; bytes += 64, size -= 64) {
        a = kea_crc_fold(a, by_64, kea_load128(bytes));
        b = kea_crc_fold(b, by_64, kea_load128(bytes + 16));
        c = kea_crc_fold(c, by_64, kea_load128(bytes + 32));
        d = kea_crc_fold(d, by_64, kea_load128(bytes + 48));
    }
    a = kea_crc_fold(kea_crc_fold(kea_crc_fold(a, by_16, b), by_16, c), by_16, d);
    for (; size >= 16; bytes += 16, size -= 16)
        a = kea_crc_fold(a, by_16, kea_load128(bytes));
    _mm_storeu_si128((__m128i *)(void *)rest, a);
    memcpy(rest + 16, bytes, size);
    return kea_crc_portable(0, rest, 16 + size);
}

uint32_t kea_crc32(const unsigned char *bytes, size_t size)
{
    if (size >= 64 && __builtin_cpu_supports("sse2") && __builtin_cpu_supports("pclmul"))
        return ~kea_crc_carryless(bytes, size);
    return ~kea_crc_portable(UINT32_MAX, bytes, size);
}

#elif defined(__GNUC__) && defined(__aarch64__) &&                                                 \
    (defined(__ARM_FEATURE_CRC32) || defined(__linux__))

#ifdef __ARM_FEATURE_CRC32
#define KEA_HAS_CRC 1
#else
#include <sys/auxv.h>
#define KEA_HAS_CRC (getauxval(AT_HWCAP) >> 7 & 1) /* HWCAP_CRC32 */
#endif

uint32_t kea_crc32(const unsigned char *bytes, size_t size)
{
    uint32_t crc = UINT32_MAX;
    /* Assembly, since gcc and clang differ on how one function gets the extension. */
    if (KEA_HAS_CRC)
        for (; size >= 8; bytes += 8, size -= 8)
            __asm__ volatile(".arch_extension crc\n\tcrc32x %w0, %w0, %x1"
                             : "+r"(crc)
                             : "r"(kea_load64(bytes)));
    return ~kea_crc_portable(crc, bytes, size);
}

#else

uint32_t kea_crc32(const unsigned char *bytes, size_t size)
{
    return ~kea_crc_portable(UINT32_MAX, bytes, size);
}

#endif
