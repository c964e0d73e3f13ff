#include "kea_sdl.h"

static void *report(kea_status status)
{
    SDL_SetError("%s", kea_status_text(status));
    return NULL;
}

/* ---- A pack read from a stream ---- */

typedef struct Source {
    SDL_RWops *stream;
    SDL_mutex *lock; /* threads share the pack, and a stream has only one position */
} Source;

static kea_status read_source(void *context, uint64_t offset, void *buffer, size_t length)
{
    Source *source = context;
    SDL_LockMutex(source->lock);
    int whole = SDL_RWseek(source->stream, (Sint64)offset, RW_SEEK_SET) >= 0 &&
                SDL_RWread(source->stream, buffer, 1, length) == length;
    SDL_UnlockMutex(source->lock);
    return whole ? KEA_OK : KEA_IO_ERROR;
}

static void close_source(void *context)
{
    Source *source = context;
    SDL_RWclose(source->stream);
    SDL_DestroyMutex(source->lock);
    SDL_free(source);
}

kea_pack *open_pack_rw(SDL_RWops *stream)
{
    if (!stream)
        return NULL;
    Source *source = SDL_malloc(sizeof *source);
    if (!source) {
        SDL_RWclose(stream);
        return report(KEA_OUT_OF_MEMORY);
    }
    *source = (Source){stream, SDL_CreateMutex()};

    Sint64 size = SDL_RWsize(stream);
    kea_io io = {
        .size = (uint64_t)size, .context = source, .read = read_source, .close = close_source};
    kea_pack *pack = NULL;
    kea_status status = size < 0 || !source->lock ? KEA_IO_ERROR : kea_open_io(&io, NULL, &pack);
    if (status == KEA_OK)
        return pack;
    close_source(source);
    return report(status);
}

/* ---- An asset as a stream ---- */

/* Loaders read a few bytes at a time, and kea_read decompresses a whole block for each call. So
 * the last block is kept. */
typedef struct Reader {
    const kea_pack *pack;
    kea_asset asset;
    uint64_t position, block_start;
    size_t block_size, block_length;
    Uint8 block[];
} Reader;

static Sint64 asset_size(SDL_RWops *stream)
{
    const Reader *reader = stream->hidden.unknown.data1;
    return (Sint64)reader->asset.size;
}

/* Stops at either end, as SDL's memory streams do. */
static Sint64 seek_asset(SDL_RWops *stream, Sint64 offset, int whence)
{
    Reader *reader = stream->hidden.unknown.data1;
    Sint64 size = asset_size(stream), from = 0;
    if (whence == RW_SEEK_CUR)
        from = (Sint64)reader->position;
    else if (whence == RW_SEEK_END)
        from = size;
    else if (whence != RW_SEEK_SET)
        return SDL_SetError("unknown value for 'whence'");
    reader->position = (uint64_t)(from + SDL_max(-from, SDL_min(offset, size - from)));
    return (Sint64)reader->position;
}

static kea_status fetch_block(Reader *reader)
{
    uint64_t start = reader->position - reader->position % reader->block_size;
    if (reader->block_length > 0 && reader->block_start == start)
        return KEA_OK;
    size_t length = (size_t)SDL_min(reader->block_size, reader->asset.size - start);
    kea_status status = kea_read(reader->pack, &reader->asset, start, reader->block, length);
    reader->block_start = start;
    reader->block_length = status == KEA_OK ? length : 0;
    return status;
}

static size_t read_asset(SDL_RWops *stream, void *buffer, size_t item_size, size_t items)
{
    Reader *reader = stream->hidden.unknown.data1;
    if (item_size == 0)
        return 0;
    uint64_t items_left = (reader->asset.size - reader->position) / item_size;
    size_t wanted = (size_t)SDL_min(items, items_left) * item_size, done = 0;
    while (done < wanted) {
        kea_status status = fetch_block(reader);
        if (status != KEA_OK) {
            report(status);
            break;
        }
        size_t skipped = (size_t)(reader->position - reader->block_start);
        size_t length = SDL_min(wanted - done, reader->block_length - skipped);
        SDL_memcpy((Uint8 *)buffer + done, reader->block + skipped, length);
        reader->position += length;
        done += length;
    }
    return done / item_size;
}

static size_t refuse_write(SDL_RWops *stream, const void *buffer, size_t item_size, size_t items)
{
    (void)stream, (void)buffer, (void)item_size, (void)items;
    SDL_SetError("an asset cannot be written to");
    return 0;
}

static int close_asset(SDL_RWops *stream)
{
    SDL_free(stream->hidden.unknown.data1);
    SDL_FreeRW(stream);
    return 0;
}

SDL_RWops *open_asset_rw(const kea_pack *pack, const AssetID *id)
{
    kea_asset asset;
    kea_status status = kea_get(pack, id, &asset);
    if (status != KEA_OK)
        return report(status);

    kea_pack_info info;
    kea_get_pack_info(pack, &info);
    Reader *reader = SDL_malloc(sizeof *reader + (size_t)SDL_min(info.block_size, asset.size));
    SDL_RWops *stream = reader ? SDL_AllocRW() : NULL;
    if (!stream) {
        SDL_free(reader);
        return report(KEA_OUT_OF_MEMORY);
    }
    *reader = (Reader){.pack = pack, .asset = asset, .block_size = info.block_size};
    stream->size = asset_size;
    stream->seek = seek_asset;
    stream->read = read_asset;
    stream->write = refuse_write;
    stream->close = close_asset;
    stream->hidden.unknown.data1 = reader;
    return stream;
}
