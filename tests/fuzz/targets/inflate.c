/* The runtime's own inflate must accept what zlib does, with the same bytes, and nothing else. */
#include "runtime/kea_inflate.h"
#include "tests/fuzz/fuzz.h"

#include <zlib.h>

static void compare(const uint8_t *data, size_t size, size_t *end, uLong *check)
{
    static unsigned char theirs[1 << 16];
    z_stream stream = {.avail_in = (uInt)size, .next_out = theirs, .avail_out = sizeof theirs};
    memcpy(&stream.next_in, &data, sizeof data);
    REQUIRE(inflateInit(&stream) == Z_OK);
    bool is_whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && !stream.avail_in;
    inflateEnd(&stream);
    unsigned char *ours = malloc(stream.total_out + !stream.total_out);
    REQUIRE((kea_own_inflate(data, size, ours, stream.total_out) == KEA_OK) == is_whole);
    REQUIRE(!is_whole || memcmp(ours, theirs, stream.total_out) == 0);
    free(ours);
    *end = stream.total_in;
    *check = adler32(1, theirs, (uInt)stream.total_out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t end;
    uLong check;
    compare(data, size, &end, &check);
    if (end < 4)
        return 0;
    /* A changed stream seldom has the right checksum, so try it with that mended. */
    uint8_t *mended = memcpy(malloc(end), data, end);
    for (size_t i = 0; i < 4; i++)
        mended[end - 1 - i] = (uint8_t)(check >> 8 * i);
    compare(mended, end, &end, &check);
    free(mended);
    return 0;
}
