#include "packager/remote/entry.h"

#include <string.h>

/* A protobuf tag is a field's number times 8, plus one of these. */
enum { NUMBER = 0, EIGHT_BYTES = 1, BYTES = 2, FOUR_BYTES = 5 };

enum {
    RESULT_OUTPUT_FILE = 2 * 8 + BYTES,
    RESULT_STDOUT = 5 * 8 + BYTES,
    FILE_PATH = 1 * 8 + BYTES,
    FILE_DIGEST = 2 * 8 + BYTES,
    DIGEST_HASH = 1 * 8 + BYTES,
    DIGEST_SIZE = 2 * 8 + NUMBER,
};

static void append_number(kp_buffer *out, uint64_t number)
{
    for (; number >= 128; number >>= 7)
        kp_append_char(out, (char)(number | 128));
    kp_append_char(out, (char)number);
}

static void append_field(kp_buffer *out, unsigned tag, const void *bytes, size_t size)
{
    append_number(out, tag);
    append_number(out, size);
    kp_append(out, bytes, size);
}

static void add_number(kp_sha256_state *state, uint64_t number)
{
    unsigned char bytes[8];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (unsigned char)(number >> 8 * i);
    kp_add_to_sha256(state, bytes, sizeof bytes);
}

kp_sha256 kp_name_remote_entry(kp_digest key)
{
    static const char format[] = "keapack entry 1";
    kp_sha256_state *state = kp_start_sha256();
    kp_add_to_sha256(state, format, sizeof format);
    add_number(state, key.low);
    add_number(state, key.high);
    return kp_finish_sha256(state);
}

static kp_sha256 checksum(kp_sha256 name, const kp_remote_entry *entry)
{
    kp_sha256_state *state = kp_start_sha256();
    kp_add_to_sha256(state, name.bytes, sizeof name.bytes);
    add_number(state, entry->object.size);
    if (entry->object.size > 0)
        kp_add_to_sha256(state, entry->object.digest.bytes, sizeof entry->object.digest.bytes);
    kp_add_to_sha256(state, entry->note, entry->note_size);
    return kp_finish_sha256(state);
}

static void append_output_file(kp_buffer *out, kp_object object)
{
    kp_buffer digest = {0}, file = {0};
    kp_sha256_text hash = kp_format_sha256(object.digest);
    append_field(&digest, DIGEST_HASH, hash.text, strlen(hash.text));
    append_number(&digest, DIGEST_SIZE);
    append_number(&digest, object.size);
    append_field(&file, FILE_PATH, "object", strlen("object"));
    append_field(&file, FILE_DIGEST, digest.data, digest.size);
    append_field(out, RESULT_OUTPUT_FILE, file.data, file.size);
    kp_buffer_free(&digest);
    kp_buffer_free(&file);
}

void kp_encode_remote_entry(kp_sha256 name, const kp_remote_entry *entry, kp_buffer *out)
{
    if (entry->object.size > 0)
        append_output_file(out, entry->object);
    kp_sha256 sum = checksum(name, entry);
    append_number(out, RESULT_STDOUT);
    append_number(out, sizeof sum.bytes + entry->note_size);
    kp_append(out, sum.bytes, sizeof sum.bytes);
    if (entry->note_size > 0)
        kp_append(out, entry->note, entry->note_size);
}

typedef struct span {
    const unsigned char *bytes;
    size_t size;
} span;

static bool take_bytes(span *from, uint64_t size, span *taken)
{
    if (size > from->size)
        return false;
    *taken = (span){from->bytes, (size_t)size};
    *from = (span){from->bytes + size, from->size - (size_t)size};
    return true;
}

static bool take_number(span *from, uint64_t *number)
{
    *number = 0;
    span next;
    for (unsigned shift = 0; shift < 64 && take_bytes(from, 1, &next); shift += 7) {
        *number |= (uint64_t)(*next.bytes & 127) << shift;
        if (*next.bytes < 128)
            return true;
    }
    return false;
}

static bool take_value(span *from, uint64_t tag, span *value)
{
    uint64_t size = 0;
    switch (tag % 8) {
    case NUMBER:
        *value = *from;
        return take_number(from, &size);
    case EIGHT_BYTES:
        return take_bytes(from, 8, value);
    case FOUR_BYTES:
        return take_bytes(from, 4, value);
    case BYTES:
        return take_number(from, &size) && take_bytes(from, size, value);
    default:
        return false;
    }
}

static bool find_field(span message, uint64_t wanted, span *value)
{
    uint64_t tag = 0;
    while (take_number(&message, &tag) && take_value(&message, tag, value))
        if (tag == wanted)
            return true;
    return false;
}

static bool read_output_file(span file, kp_object *object)
{
    span digest, hash, size;
    return find_field(file, FILE_DIGEST, &digest) && find_field(digest, DIGEST_HASH, &hash) &&
           kp_parse_sha256((const char *)hash.bytes, hash.size, &object->digest) &&
           find_field(digest, DIGEST_SIZE, &size) && take_number(&size, &object->size);
}

bool kp_decode_remote_entry(kp_sha256 name, const void *bytes, size_t size, kp_remote_entry *entry)
{
    span result = {bytes, size}, file, output, sum;
    *entry = (kp_remote_entry){0};
    if (find_field(result, RESULT_OUTPUT_FILE, &file) && !read_output_file(file, &entry->object))
        return false;
    if (!find_field(result, RESULT_STDOUT, &output) ||
        !take_bytes(&output, sizeof name.bytes, &sum))
        return false;
    entry->note = output.bytes;
    entry->note_size = output.size;
    kp_sha256 expected = checksum(name, entry);
    return memcmp(sum.bytes, expected.bytes, sum.size) == 0;
}
