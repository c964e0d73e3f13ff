#include "kea_physfs.h"

#include <physfs.h>
#include <string.h>

/* The start of a pack's header, as docs/format.md gives it. */
#define MAGIC "\211KEA\r\n\032\n"
enum { MAGIC_SIZE = 8, FINGERPRINT_AT = 56, FINGERPRINT_SIZE = 16 };

typedef struct archive {
    kea_pack *pack;
    PHYSFS_Io *io;
} archive;

/* An asset that is open. With no stream, it only carries a game's own pack to open_archive. */
typedef struct open_asset {
    PHYSFS_Io io;
    kea_pack *pack;
    kea_asset asset;
    kea_stream *stream;
} open_asset;

static PHYSFS_ErrorCode error_code(kea_status status)
{
    switch (status) {
    case KEA_NOT_FOUND:
        return PHYSFS_ERR_NOT_FOUND;
    case KEA_OUT_OF_MEMORY:
        return PHYSFS_ERR_OUT_OF_MEMORY;
    case KEA_IO_ERROR:
        return PHYSFS_ERR_IO;
    case KEA_DAMAGED:
    case KEA_MISSING_VOLUME:
        return PHYSFS_ERR_CORRUPT;
    default:
        return PHYSFS_ERR_UNSUPPORTED;
    }
}

/* Whether it is a failure, which becomes PhysicsFS's error. */
static int failed(kea_status status)
{
    if (status != KEA_OK)
        PHYSFS_setErrorCode(error_code(status));
    return status != KEA_OK;
}

static void *allocate(void *unused, size_t size)
{
    void *memory = PHYSFS_getAllocator()->Malloc(size);
    (void)unused;
    failed(memory ? KEA_OK : KEA_OUT_OF_MEMORY);
    return memory;
}

static void release(void *unused, void *memory)
{
    (void)unused;
    PHYSFS_getAllocator()->Free(memory);
}

/* ---- An asset as a file ---- */

static kea_stream *stream_of(PHYSFS_Io *io)
{
    return ((open_asset *)io->opaque)->stream;
}

static PHYSFS_sint64 read_asset(PHYSFS_Io *io, void *buffer, PHYSFS_uint64 length)
{
    size_t done = 0;
    if (stream_of(io) && failed(kea_stream_read(stream_of(io), buffer, (size_t)length, &done)))
        return done ? (PHYSFS_sint64)done : -1;
    return (PHYSFS_sint64)done;
}

static PHYSFS_sint64 refuse_write(PHYSFS_Io *io, const void *bytes, PHYSFS_uint64 length)
{
    (void)io, (void)bytes, (void)length;
    PHYSFS_setErrorCode(PHYSFS_ERR_READ_ONLY);
    return -1;
}

/* It may pass the end, as it may in a folder's file. */
static int seek_asset(PHYSFS_Io *io, PHYSFS_uint64 position)
{
    if (stream_of(io))
        kea_stream_seek(stream_of(io), position);
    return 1;
}

static PHYSFS_sint64 tell_asset(PHYSFS_Io *io)
{
    return stream_of(io) ? (PHYSFS_sint64)kea_stream_tell(stream_of(io)) : 0;
}

static PHYSFS_sint64 asset_length(PHYSFS_Io *io)
{
    return stream_of(io) ? (PHYSFS_sint64)kea_stream_size(stream_of(io)) : 0;
}

static int flush_asset(PHYSFS_Io *io)
{
    (void)io;
    return 1;
}

static void close_asset(PHYSFS_Io *io)
{
    kea_stream_close(stream_of(io));
    release(NULL, io->opaque);
}

static PHYSFS_Io *duplicate_asset(PHYSFS_Io *io);

/* `asset` may be NULL. */
static PHYSFS_Io *new_io(kea_pack *pack, const kea_asset *asset)
{
    const PHYSFS_Io methods = {0,           NULL,       read_asset,   refuse_write,
                               seek_asset,  tell_asset, asset_length, duplicate_asset,
                               flush_asset, close_asset};
    open_asset *file = (open_asset *)allocate(NULL, sizeof *file);
    if (!file)
        return NULL;
    memset(file, 0, sizeof *file);
    file->io = methods;
    file->io.opaque = file;
    file->pack = pack;
    if (!asset)
        return &file->io;
    file->asset = *asset;
    if (!failed(kea_stream_open(pack, asset, &file->stream)))
        return &file->io;
    release(NULL, file);
    return NULL;
}

static PHYSFS_Io *duplicate_asset(PHYSFS_Io *io)
{
    open_asset *file = (open_asset *)io->opaque;
    return new_io(file->pack, file->stream ? &file->asset : NULL);
}

static int carries_pack(PHYSFS_Io *io)
{
    return io->destroy == close_asset && !stream_of(io);
}

/* ---- Opening a pack ---- */

/* Threads share the pack, so each read has a position of its own. */
static kea_status read_source(void *context, uint64_t offset, void *buffer, size_t length)
{
    PHYSFS_Io *io = ((PHYSFS_Io *)context)->duplicate((PHYSFS_Io *)context);
    int is_whole;
    if (!io)
        return KEA_IO_ERROR;
    is_whole = io->seek(io, offset) && io->read(io, buffer, length) == (PHYSFS_sint64)length;
    io->destroy(io);
    return is_whole ? KEA_OK : KEA_IO_ERROR;
}

/* By its path a pack is mapped, and its volumes are found. But `name` need not be a path. */
static kea_status open_pack(PHYSFS_Io *io, const char *name, const unsigned char *fingerprint,
                            kea_pack **pack)
{
    const kea_options options = {sizeof options, NULL, allocate, release, NULL};
    kea_pack_info info;
    kea_status status;
    kea_io source;
    if (name && kea_open(name, &options, pack) == KEA_OK) {
        kea_get_pack_info(*pack, &info);
        if (memcmp(info.fingerprint, fingerprint, FINGERPRINT_SIZE) == 0)
            return KEA_OK;
        kea_close(*pack);
    }
    memset(&source, 0, sizeof source);
    source.size = (uint64_t)io->length(io);
    source.context = io;
    source.read = read_source;
    status = kea_open_io(&source, &options, pack);
    if (status != KEA_OK)
        return status;
    kea_get_pack_info(*pack, &info);
    if (info.missing_volumes)
        kea_close(*pack);
    return info.missing_volumes ? KEA_MISSING_VOLUME : KEA_OK;
}

static int starts_with_magic(PHYSFS_Io *io, unsigned char *header, size_t size)
{
    memset(header, 0, size);
    return io->seek(io, 0) && io->read(io, header, size) >= MAGIC_SIZE &&
           memcmp(header, MAGIC, MAGIC_SIZE) == 0;
}

static void *open_archive(PHYSFS_Io *io, const char *name, int for_writing, int *claimed)
{
    unsigned char header[FINGERPRINT_AT + FINGERPRINT_SIZE];
    archive *opened;
    if (for_writing) {
        PHYSFS_setErrorCode(PHYSFS_ERR_READ_ONLY);
        return NULL;
    }
    if (!carries_pack(io) && !starts_with_magic(io, header, sizeof header)) {
        PHYSFS_setErrorCode(PHYSFS_ERR_UNSUPPORTED);
        return NULL;
    }
    *claimed = 1;
    opened = (archive *)allocate(NULL, sizeof *opened);
    if (!opened)
        return NULL;
    opened->io = io;
    if (carries_pack(io)) {
        opened->pack = ((open_asset *)io->opaque)->pack;
    } else if (failed(open_pack(io, name, header + FINGERPRINT_AT, &opened->pack))) {
        release(NULL, opened);
        return NULL;
    }
    return opened;
}

static void close_archive(void *opaque)
{
    archive *opened = (archive *)opaque;
    if (!carries_pack(opened->io))
        kea_close(opened->pack);
    opened->io->destroy(opened->io);
    release(NULL, opened);
}

/* ---- A pack as a folder ---- */

static PHYSFS_EnumerateCallbackResult enumerate(void *opaque, const char *folder,
                                                PHYSFS_EnumerateCallback callback,
                                                const char *asked, void *context)
{
    const kea_pack *pack = ((archive *)opaque)->pack;
    PHYSFS_EnumerateCallbackResult result = PHYSFS_ENUM_OK;
    kea_list_entry *entries;
    size_t count, i;
    kea_status status = kea_list(pack, folder, NULL, 0, &count);
    if (status == KEA_NOT_FOUND)
        return PHYSFS_ENUM_OK;
    entries =
        failed(status) ? NULL : (kea_list_entry *)allocate(NULL, (count + 1) * sizeof *entries);
    if (!entries)
        return PHYSFS_ENUM_ERROR;
    if (failed(kea_list(pack, folder, entries, count, &count)))
        result = PHYSFS_ENUM_ERROR;
    for (i = 0; i < count && result == PHYSFS_ENUM_OK; i++) {
        result = callback(context, asked, entries[i].name);
        if (result == PHYSFS_ENUM_ERROR)
            PHYSFS_setErrorCode(PHYSFS_ERR_APP_CALLBACK);
    }
    release(NULL, entries);
    return result;
}

static PHYSFS_Io *open_for_reading(void *opaque, const char *name)
{
    kea_pack *pack = ((archive *)opaque)->pack;
    kea_asset asset;
    return failed(kea_find_name(pack, name, &asset)) ? NULL : new_io(pack, &asset);
}

/* A pack without names has no folders to be found, but its files still open. */
static int stat_name(void *opaque, const char *name, PHYSFS_Stat *out)
{
    const kea_pack *pack = ((archive *)opaque)->pack;
    kea_asset asset;
    kea_status status = kea_find_name(pack, name, &asset);
    out->filetype = status == KEA_OK ? PHYSFS_FILETYPE_REGULAR : PHYSFS_FILETYPE_DIRECTORY;
    out->filesize = (PHYSFS_sint64)asset.size;
    out->modtime = out->createtime = out->accesstime = -1;
    out->readonly = 1;
    if (status == KEA_NOT_FOUND)
        status = name[0] ? kea_list(pack, name, NULL, 0, NULL) : KEA_OK;
    return !failed(status == KEA_NO_NAMES ? KEA_NOT_FOUND : status);
}

static int refuse_change(void *opaque, const char *name)
{
    (void)opaque, (void)name;
    PHYSFS_setErrorCode(PHYSFS_ERR_READ_ONLY);
    return 0;
}

static PHYSFS_Io *refuse_open(void *opaque, const char *name)
{
    refuse_change(opaque, name);
    return NULL;
}

int kea_register_physfs(void)
{
    const PHYSFS_Archiver archiver = {0,
                                      {"KEA", "keapack's asset pack", "keapack", "", 0},
                                      open_archive,
                                      enumerate,
                                      open_for_reading,
                                      refuse_open,
                                      refuse_open,
                                      refuse_change,
                                      refuse_change,
                                      stat_name,
                                      close_archive};
    const PHYSFS_ArchiveInfo **known;
    /* Until then PhysicsFS has no allocator, and crashes when it sets an error. */
    if (!PHYSFS_isInit())
        return 0;
    for (known = PHYSFS_supportedArchiveTypes(); *known; known++)
        if (strcmp((*known)->extension, archiver.info.extension) == 0)
            return 1;
    return PHYSFS_registerArchiver(&archiver);
}

int kea_mount_physfs(kea_pack *pack, const char *name, const char *mount_point, int append)
{
    PHYSFS_Io *io;
    if (!kea_register_physfs())
        return 0;
    /* PhysicsFS would report success, and neither use nor destroy the new PHYSFS_Io. */
    if (PHYSFS_getMountPoint(name)) {
        PHYSFS_setErrorCode(PHYSFS_ERR_DUPLICATE);
        return 0;
    }
    io = new_io(pack, NULL);
    if (io && PHYSFS_mountIo(io, name, mount_point, append))
        return 1;
    if (io)
        io->destroy(io);
    return 0;
}
