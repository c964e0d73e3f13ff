#include "kea_sdl.h"

/* sdl2-config and CMake put SDL's own folder on the include path, but a plain -lSDL2 does not. */
#if defined(__has_include)
#if !__has_include(<SDL.h>)
#define KEA_SDL_HEADER <SDL2/SDL.h>
#endif
#endif
#ifndef KEA_SDL_HEADER
#define KEA_SDL_HEADER <SDL.h>
#endif
#include KEA_SDL_HEADER

/* Whether it is a failure, which becomes SDL's error. */
static int failed(kea_status status)
{
    if (status != KEA_OK)
        SDL_SetError("%s", kea_status_text(status));
    return status != KEA_OK;
}

/* ---- A pack read from a stream ---- */

typedef struct locked_stream {
    SDL_RWops *stream;
    SDL_mutex *lock; /* threads share the pack, and a stream has only one position */
} locked_stream;

static kea_status read_source(void *context, uint64_t offset, void *buffer, size_t length)
{
    locked_stream *source = (locked_stream *)context;
    int is_whole;
    SDL_LockMutex(source->lock);
    is_whole = SDL_RWseek(source->stream, (Sint64)offset, RW_SEEK_SET) >= 0 &&
               SDL_RWread(source->stream, buffer, 1, length) == length;
    SDL_UnlockMutex(source->lock);
    return is_whole ? KEA_OK : KEA_IO_ERROR;
}

static void close_source(void *context)
{
    locked_stream *source = (locked_stream *)context;
    SDL_RWclose(source->stream);
    SDL_DestroyMutex(source->lock);
    SDL_free(source);
}

kea_pack *kea_sdl_open_pack(SDL_RWops *stream, const kea_options *options)
{
    locked_stream *source;
    kea_pack *pack = NULL;
    kea_status status;
    kea_io io;
    Sint64 size;
    if (!stream)
        return NULL;
    source = (locked_stream *)SDL_malloc(sizeof *source);
    if (!source) {
        SDL_RWclose(stream);
        SDL_OutOfMemory();
        return NULL;
    }
    source->stream = stream;
    source->lock = SDL_CreateMutex();
    size = SDL_RWsize(stream);
    SDL_zero(io);
    io.size = (uint64_t)size;
    io.context = source;
    io.read = read_source;
    io.close = close_source;
    status = size < 0 || !source->lock ? KEA_IO_ERROR : kea_open_io(&io, options, &pack);
    if (failed(status))
        close_source(source);
    return pack;
}

/* ---- An asset as a stream ---- */

static kea_stream *stream_of(SDL_RWops *rw)
{
    return (kea_stream *)rw->hidden.unknown.data1;
}

static Sint64 SDLCALL asset_size(SDL_RWops *rw)
{
    return (Sint64)kea_stream_size(stream_of(rw));
}

/* Stops at either end, as SDL's memory streams do. */
static Sint64 SDLCALL seek_asset(SDL_RWops *rw, Sint64 offset, int whence)
{
    Sint64 size = asset_size(rw), position = 0;
    if (whence == RW_SEEK_CUR)
        position = (Sint64)kea_stream_tell(stream_of(rw));
    else if (whence == RW_SEEK_END)
        position = size;
    else if (whence != RW_SEEK_SET)
        return SDL_SetError("unknown value for 'whence'");
    position += SDL_max(-position, SDL_min(offset, size - position));
    kea_stream_seek(stream_of(rw), (uint64_t)position);
    return position;
}

static size_t SDLCALL read_asset(SDL_RWops *rw, void *buffer, size_t item_size, size_t items)
{
    size_t done;
    if (item_size == 0 || items > SIZE_MAX / item_size)
        return 0;
    failed(kea_stream_read(stream_of(rw), buffer, item_size * items, &done));
    return done / item_size;
}

static size_t SDLCALL refuse_write(SDL_RWops *rw, const void *bytes, size_t item_size, size_t items)
{
    (void)rw, (void)bytes, (void)item_size, (void)items;
    SDL_SetError("an asset cannot be written to");
    return 0;
}

static int SDLCALL close_asset(SDL_RWops *rw)
{
    kea_stream_close(stream_of(rw));
    SDL_FreeRW(rw);
    return 0;
}

SDL_RWops *kea_sdl_open_asset(const kea_pack *pack, const kea_asset *asset)
{
    kea_stream *stream;
    SDL_RWops *rw;
    if (failed(kea_stream_open(pack, asset, &stream)))
        return NULL;
    rw = SDL_AllocRW();
    if (!rw) {
        kea_stream_close(stream);
        return NULL;
    }
    rw->size = asset_size;
    rw->seek = seek_asset;
    rw->read = read_asset;
    rw->write = refuse_write;
    rw->close = close_asset;
    rw->hidden.unknown.data1 = stream;
    return rw;
}

SDL_RWops *kea_sdl_get(const kea_pack *pack, const AssetID *id)
{
    kea_asset asset;
    return failed(kea_get(pack, id, &asset)) ? NULL : kea_sdl_open_asset(pack, &asset);
}

SDL_RWops *kea_sdl_find_name(const kea_pack *pack, const char *name)
{
    kea_asset asset;
    return failed(kea_find_name(pack, name, &asset)) ? NULL : kea_sdl_open_asset(pack, &asset);
}
