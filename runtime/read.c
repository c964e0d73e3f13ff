/* Reading an asset's bytes, a checked block at a time. */
#include "kea_private.h"

#include <string.h>

typedef struct kea_reader {
    const kea_pack *pack;
    uint64_t start, size, stored; /* the payload and its block table lie inside the file */
    unsigned codec;
    /* Room for a block each, allocated when first needed. */
    unsigned char *fetched, *decoded;
} kea_reader;

/* An image has no bytes only if they are on a page. Damage there must not pass for an empty read.
 */
static kea_status kea_check_empty(const kea_pack *pack, const kea_asset *asset)
{
    kea_atlas_info place;
    kea_status status = kea_get_atlas_info(pack, asset, &place);
    if (status == KEA_OK)
        return KEA_IN_ATLAS;
    return status == KEA_DAMAGED ? status : KEA_OK;
}

int kea_find_payload(const kea_pack *file, const unsigned char *record, uint64_t *start,
                     uint64_t *end)
{
    uint64_t offset = kea_load64(record + KEA_ASSET_OFFSET);
    uint64_t stored = kea_load64(record + KEA_ASSET_STORED);
    uint64_t blocks = kea_block_count(kea_load64(record + KEA_ASSET_LENGTH), file->block_size);
    uint64_t table_size = blocks * KEA_BLOCK_ROW_SIZE, data_size = file->size - file->data_offset;
    *start = file->data_offset + offset;
    *end = *start + stored + table_size;
    return kea_within(offset, stored, data_size) &&
           kea_within(offset + stored, table_size, data_size);
}

static kea_status kea_start_reader(kea_reader *reader, const kea_pack *stack,
                                   const kea_asset *asset)
{
    const kea_pack *pack = stack;
    const unsigned char *record = NULL;
    uint64_t end;
    kea_status status = kea_record_of(&pack, asset, &record);
    memset(reader, 0, sizeof *reader);
    if (status != KEA_OK)
        return status;
    reader->pack = pack;
    reader->size = kea_load64(record + KEA_ASSET_LENGTH);
    reader->stored = kea_load64(record + KEA_ASSET_STORED);
    reader->codec = record[KEA_ASSET_CODEC];
    if (!kea_find_payload(pack, record, &reader->start, &end))
        return KEA_DAMAGED;
    return reader->size ? KEA_OK : kea_check_empty(stack, asset);
}

static kea_status kea_make_room(const kea_reader *reader, unsigned char **room)
{
    uint32_t block_size = reader->pack->block_size;
    size_t size = reader->size < block_size ? (size_t)reader->size : block_size;
    if (!*room)
        *room = (unsigned char *)kea_allocate(reader->pack, size);
    return *room ? KEA_OK : KEA_OUT_OF_MEMORY;
}

/* Points `*bytes` at a range of the payload: in place, or else after reading it into `room`. */
static kea_status kea_fetch(const kea_reader *reader, uint64_t offset, size_t length,
                            unsigned char *room, const unsigned char **bytes)
{
    const kea_pack *pack = reader->pack;
    if (!pack->io.read) {
        *bytes = pack->bytes + (size_t)(reader->start + offset);
        return KEA_OK;
    }
    *bytes = room;
    return pack->io.read(pack->io.context, reader->start + offset, room, length);
}

/* The stored bytes of a block that decodes to `size`, with their checksum tested. */
static kea_status kea_stored_block(kea_reader *reader, uint64_t block, size_t size,
                                   const unsigned char **stored, size_t *stored_size)
{
    unsigned char room[2 * KEA_BLOCK_ROW_SIZE];
    const unsigned char *rows;
    size_t before = block ? KEA_BLOCK_ROW_SIZE : 0; /* a block starts where the last one ends */
    uint64_t begin, end;
    kea_status status = kea_fetch(reader, reader->stored + block * KEA_BLOCK_ROW_SIZE - before,
                                  before + KEA_BLOCK_ROW_SIZE, room, &rows);
    if (status != KEA_OK)
        return status;
    begin = block ? kea_load64(rows + KEA_BLOCK_END) : 0;
    end = kea_load64(rows + before + KEA_BLOCK_END);
    if (begin >= end || end > reader->stored || end - begin > size)
        return KEA_DAMAGED;
    *stored_size = (size_t)(end - begin);
    if (reader->pack->io.read)
        status = kea_make_room(reader, &reader->fetched);
    if (status == KEA_OK)
        status = kea_fetch(reader, begin, *stored_size, reader->fetched, stored);
    if (status != KEA_OK)
        return status;
    return kea_crc32(*stored, *stored_size) == kea_load32(rows + before + KEA_BLOCK_CHECK)
               ? KEA_OK
               : KEA_DAMAGED;
}

/* The range lies within one block. */
static kea_status kea_read_block(kea_reader *reader, uint64_t offset, unsigned char *out,
                                 size_t length)
{
    const kea_pack *pack = reader->pack;
    size_t skip = (size_t)(offset % pack->block_size), stored_size = 0;
    uint64_t rest = reader->size - (offset - skip);
    size_t size = rest < pack->block_size ? (size_t)rest : pack->block_size;
    const unsigned char *bytes = NULL;
    kea_status status =
        kea_stored_block(reader, offset / pack->block_size, size, &bytes, &stored_size);
    if (status == KEA_OK && stored_size < size) {
        if (length == size)
            return kea_decode(pack, reader->codec, bytes, stored_size, out, size);
        status = kea_make_room(reader, &reader->decoded);
        if (status == KEA_OK)
            status = kea_decode(pack, reader->codec, bytes, stored_size, reader->decoded, size);
        bytes = reader->decoded;
    }
    if (status == KEA_OK)
        memcpy(out, bytes + skip, length);
    return status;
}

kea_status kea_read(const kea_pack *pack, const kea_asset *asset, uint64_t offset, void *buffer,
                    size_t length)
{
    kea_reader reader;
    size_t done = 0;
    kea_status status = kea_start_reader(&reader, pack, asset);
    if (status != KEA_OK)
        return status;
    pack = reader.pack;
    if (!kea_within(offset, length, reader.size) || (length && !buffer))
        return KEA_BAD_ARGUMENT;
    while (status == KEA_OK && done < length) {
        size_t step = pack->block_size - (size_t)((offset + done) % pack->block_size);
        if (step > length - done)
            step = length - done;
        status = kea_read_block(&reader, offset + done, (unsigned char *)buffer + done, step);
        done += step;
    }
    kea_release(pack, reader.fetched);
    kea_release(pack, reader.decoded);
    return status;
}

kea_status kea_view(const kea_pack *pack, const kea_asset *asset, const void **bytes)
{
    const unsigned char *stored = NULL;
    kea_reader reader;
    uint64_t offset;
    kea_status status = kea_start_reader(&reader, pack, asset);
    *bytes = NULL;
    if (status != KEA_OK)
        return status;
    pack = reader.pack;
    if (pack->io.read || reader.stored != reader.size)
        return KEA_NO_VIEW;
    for (offset = 0; offset < reader.size; offset += pack->block_size) {
        uint64_t rest = reader.size - offset;
        size_t size = rest < pack->block_size ? (size_t)rest : pack->block_size, stored_size = 0;
        status = kea_stored_block(&reader, offset / pack->block_size, size, &stored, &stored_size);
        if (status != KEA_OK || stored_size != size ||
            stored != pack->bytes + (size_t)(reader.start + offset))
            return KEA_DAMAGED;
    }
    *bytes = pack->bytes + (size_t)reader.start;
    return KEA_OK;
}
