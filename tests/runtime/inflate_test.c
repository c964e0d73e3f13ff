/* The runtime's own inflate, against zlib. */
#include "runtime/kea_inflate.h"
#include "tests/support/unit.h"

#include <stdlib.h>
#include <zlib.h>

enum { MOST = 70000 };
static unsigned char plain[MOST], packed[2 * MOST], unpacked[MOST];

/* Skewed bytes give long codes, and the copies every length and distance. */
static size_t make_stream(uint64_t *seed, size_t size)
{
    for (size_t at = 0; at < size;) {
        uint64_t dice = next_random(seed);
        size_t distance = 1 + (dice >> 8) % (UINT64_C(1) << dice % 16);
        if (dice >> 60 == 0 && distance <= at)
            for (size_t run = (dice >> 32) % 300; run && at < size; run--, at++)
                plain[at] = plain[at - distance];
        else
            plain[at++] = (unsigned char)(13 * __builtin_ctzll(dice >> 20 | 1 << 19) + dice % 3);
    }
    z_stream stream = {
        .next_in = plain, .avail_in = (uInt)size, .next_out = packed, .avail_out = sizeof packed};
    int level = (int)(next_random(seed) % 10), strategy = (int)(next_random(seed) % 5);
    assert_int_equal(deflateInit2(&stream, level, Z_DEFLATED, 15, 1 + level % 9, strategy), Z_OK);
    assert_int_equal(deflate(&stream, Z_SYNC_FLUSH), Z_OK);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return stream.total_out;
}

/* Both buffers have their exact size, for the sanitizer to guard. */
static int inflates(size_t packed_size, size_t size)
{
    unsigned char *in = memcpy(malloc(packed_size + !packed_size), packed, packed_size);
    unsigned char *out = malloc(size + !size);
    int ok = kea_own_inflate(in, packed_size, out, size) == KEA_OK;
    if (ok)
        assert_memory_equal(out, plain, size);
    free(in);
    free(out);
    return ok;
}

static void every_level_and_strategy_comes_back_at_its_own_size(void **state)
{
    uint64_t seed = 1;
    for (size_t round = 0; round < 200; round++) {
        size_t size = round < 20 ? round : next_random(&seed) % MOST;
        size_t packed_size = make_stream(&seed, size);
        assert_true(inflates(packed_size, size));
        assert_false(inflates(packed_size, size + 1));
        assert_false(size && inflates(packed_size, size - 1));
        assert_false(inflates(packed_size + 1, size));
    }
}

static void damage_is_judged_as_zlib_judges_it(void **state)
{
    uint64_t seed = 2;
    for (size_t round = 0; round < 12; round++) {
        size_t size = 600, packed_size = make_stream(&seed, size);
        for (size_t cut = 0; cut < packed_size; cut++)
            assert_false(inflates(cut, size));
        for (size_t bit = 0; bit < 8 * packed_size; bit++) {
            packed[bit / 8] ^= 1 << bit % 8;
            uLong made = size, taken = packed_size;
            int is_whole = uncompress2(unpacked, &made, packed, &taken) == Z_OK && made == size &&
                           taken == packed_size;
            assert_int_equal(inflates(packed_size, size), is_whole);
            packed[bit / 8] ^= 1 << bit % 8;
        }
    }
}

RUN_TESTS(TEST(every_level_and_strategy_comes_back_at_its_own_size),
          TEST(damage_is_judged_as_zlib_judges_it))
