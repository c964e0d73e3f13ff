/* Finding a pack inside another file. */
#include "kea_private.h"

#include <string.h>

enum { KEA_SEARCH_STEP = 1 << 16, KEA_HEADER_START = KEA_HEADER_FILE_SIZE + 8 };

static kea_status kea_copy_range(const kea_pack *file, uint64_t offset, unsigned char *out,
                                 size_t length)
{
    if (file->io.read)
        return file->io.read(file->io.context, offset, out, length);
    memcpy(out, file->bytes + (size_t)offset, length);
    return KEA_OK;
}

/* The size that a header claims, or 0 if these KEA_HEADER_START bytes do not start one. */
static uint64_t kea_claimed_size(const unsigned char *bytes)
{
    if (bytes[0] != (unsigned char)KEA_MAGIC[0] || memcmp(bytes, KEA_MAGIC, KEA_MAGIC_SIZE) != 0)
        return 0;
    return kea_load64(bytes + KEA_HEADER_FILE_SIZE);
}

/* A pack has nothing at its end to find it by. Searching from the front reads only the program. */
static kea_status kea_find_appended(const kea_pack *file, unsigned char *room, uint64_t *offset)
{
    uint64_t start;
    for (start = 0; kea_within(start, KEA_HEADER_START, file->size); start += KEA_SEARCH_STEP) {
        uint64_t rest = file->size - start;
        size_t most = KEA_SEARCH_STEP + KEA_HEADER_START;
        size_t length = rest < most ? (size_t)rest : most, at;
        kea_status status = kea_copy_range(file, start, room, length);
        if (status != KEA_OK)
            return status;
        for (at = 0; at + KEA_HEADER_START <= length; at++)
            if (kea_claimed_size(room + at) == rest - at) {
                *offset = start + at;
                return KEA_OK;
            }
    }
    return KEA_NOT_A_PACK;
}

static kea_status kea_narrow_to(kea_pack *file, uint64_t offset)
{
    unsigned char header[KEA_HEADER_START];
    uint64_t size;
    kea_status status = kea_within(offset, sizeof header, file->size)
                            ? kea_copy_range(file, offset, header, sizeof header)
                            : KEA_NOT_A_PACK;
    if (status != KEA_OK)
        return status;
    size = kea_claimed_size(header);
    if (size == 0)
        return KEA_NOT_A_PACK;
    if (size < KEA_HEADER_SIZE || !kea_within(offset, size, file->size))
        return KEA_DAMAGED;
    kea_skip_bytes(file, offset);
    file->size = size;
    return KEA_OK;
}

kea_status kea_narrow(kea_pack *file, const uint64_t *offset)
{
    unsigned char *room;
    uint64_t found = 0;
    kea_status status;
    if (offset)
        return kea_narrow_to(file, *offset);
    room = (unsigned char *)kea_allocate(file, KEA_SEARCH_STEP + KEA_HEADER_START);
    status = room ? kea_find_appended(file, room, &found) : KEA_OUT_OF_MEMORY;
    kea_release(file, room);
    return status == KEA_OK ? kea_narrow_to(file, found) : status;
}
