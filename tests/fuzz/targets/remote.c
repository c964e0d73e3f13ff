/* What a team's cache sends: entries, the addresses of redirects, and S3's errors. */
#include "base/text.h"
#include "packager/remote/entry.h"
#include "packager/remote/s3.h"
#include "tests/fuzz/fuzz.h"

/* Few inputs have the right checksum, so each is also made the note of a real entry. */
static void try_entry(const uint8_t *data, size_t size)
{
    kp_sha256 name = kp_name_remote_entry((kp_digest){1, 2});
    kp_remote_entry read, written = {data, size, {name, kp_hash(data, size) >> size % 64}};
    if (kp_decode_remote_entry(name, data, size, &read))
        REQUIRE(!kp_decode_remote_entry((kp_sha256){0}, data, size, &read));

    kp_buffer bytes = {0};
    kp_encode_remote_entry(name, &written, &bytes);
    kp_append(&bytes, data, written.object.size > 0 ? size : 0);
    REQUIRE(kp_decode_remote_entry(name, bytes.data, bytes.size, &read));
    REQUIRE(read.object.size == written.object.size && read.note_size == size &&
            memcmp(read.note, data, size) == 0);
    kp_buffer_free(&bytes);
}

/* An address that is written out again must lead to the same host, with no password. */
static void try_address(kp_arena *arena, const char *text)
{
    kp_address first, second;
    if (kp_parse_address(arena, text, &first))
        return;
    REQUIRE(kp_is_made_of(first.host, "-._:[]"));
    REQUIRE(!kp_parse_address(arena, kp_format_address(arena, &first), &second));
    REQUIRE(kp_equal(first.host, second.host) && kp_equal(first.path, second.path) && !second.user);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kp_arena arena = {0};
    const char *text = kp_arena_slice(&arena, (const char *)data, size);
    try_entry(data, size);
    try_address(&arena, text);
    kp_s3_code code = kp_find_s3_code(text);
    REQUIRE(!*code.text || kp_is_made_of(code.text, ""));
    kp_arena_free(&arena);
    return 0;
}
