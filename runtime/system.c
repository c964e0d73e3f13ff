/* Getting at a pack by its path: a mapping on Windows and POSIX, and stdio elsewhere. */
#include "kea_private.h"

#if defined(_WIN32) && !defined(KEA_NO_MMAP)

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

static kea_status kea_map_handle(kea_pack *pack, HANDLE file)
{
    LARGE_INTEGER size;
    HANDLE mapping;
    if (!GetFileSizeEx(file, &size))
        return KEA_IO_ERROR;
    pack->size = (uint64_t)size.QuadPart;
    if (pack->size == 0)
        return KEA_NOT_A_PACK;
    mapping = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
    if (!mapping)
        return KEA_IO_ERROR;
    pack->owned = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0);
    pack->bytes = (const unsigned char *)pack->owned;
    CloseHandle(mapping);
    return pack->owned ? KEA_OK : KEA_OUT_OF_MEMORY;
}

kea_status kea_attach_file(kea_pack *pack, const char *path)
{
    int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, NULL, 0);
    WCHAR *wide;
    HANDLE file;
    kea_status status;
    if (length <= 0)
        return KEA_BAD_ARGUMENT;
    wide = (WCHAR *)kea_allocate(pack, (size_t)length * sizeof *wide);
    if (!wide)
        return KEA_OUT_OF_MEMORY;
    MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, length);
    file = CreateFileW(wide, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                       FILE_ATTRIBUTE_NORMAL, NULL);
    kea_release(pack, wide);
    if (file == INVALID_HANDLE_VALUE)
        return KEA_IO_ERROR;
    status = kea_map_handle(pack, file);
    CloseHandle(file);
    return status;
}

void kea_unmap_file(kea_pack *pack)
{
    UnmapViewOfFile(pack->owned);
}

#elif (defined(__unix__) || defined(__APPLE__)) && !defined(KEA_NO_MMAP)

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A strict -std hides O_CLOEXEC. The descriptor is closed at once in any case. O_NONBLOCK keeps a
 * FIFO from hanging the game. */
#ifdef O_CLOEXEC
#define KEA_OPEN_FLAGS (O_RDONLY | O_NONBLOCK | O_CLOEXEC)
#else
#define KEA_OPEN_FLAGS (O_RDONLY | O_NONBLOCK)
#endif

static kea_status kea_map_descriptor(kea_pack *pack, int descriptor)
{
    struct stat file;
    void *mapping;
    if (fstat(descriptor, &file) != 0 || !S_ISREG(file.st_mode))
        return KEA_IO_ERROR;
    pack->size = (uint64_t)file.st_size;
    if (pack->size == 0)
        return KEA_NOT_A_PACK;
    if (pack->size != (size_t)pack->size)
        return KEA_OUT_OF_MEMORY;
    mapping = mmap(NULL, (size_t)pack->size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (mapping == MAP_FAILED) /* NOLINT(performance-no-int-to-ptr): the system's own constant */
        return errno == ENOMEM ? KEA_OUT_OF_MEMORY : KEA_IO_ERROR;
    pack->owned = mapping;
    pack->bytes = (const unsigned char *)mapping;
    return KEA_OK;
}

kea_status kea_attach_file(kea_pack *pack, const char *path)
{
    int descriptor = open(path, KEA_OPEN_FLAGS);
    kea_status status;
    if (descriptor < 0)
        return KEA_IO_ERROR;
    status = kea_map_descriptor(pack, descriptor);
    close(descriptor);
    return status;
}

void kea_unmap_file(kea_pack *pack)
{
    munmap(pack->owned, (size_t)pack->size);
}

#else

#include <stdio.h>
#include <string.h>

typedef struct kea_stdio {
    const kea_pack *pack;
    char *path; /* stored after this struct */
} kea_stdio;

/* Whether this is still the file whose index the pack holds, if it holds one yet. */
static int kea_stdio_is_same(const kea_pack *pack, FILE *file)
{
    unsigned char header[KEA_HEADER_SECTIONS];
    return !pack->bytes || (fread(header, sizeof header, 1, file) == 1 &&
                            memcmp(header, pack->bytes, sizeof header) == 0);
}

/* Each read opens the file anew: threads cannot share a position, and plain C has no lock. */
static kea_status kea_stdio_read(void *context, uint64_t offset, void *buffer, size_t length)
{
    const kea_stdio *source = (const kea_stdio *)context;
    FILE *file = fopen(source->path, "rb");
    int ok;
    if (!file)
        return KEA_IO_ERROR;
    ok = kea_stdio_is_same(source->pack, file) && fseek(file, (long)offset, SEEK_SET) == 0 &&
         fread(buffer, 1, length, file) == length;
    fclose(file);
    return ok ? KEA_OK : KEA_IO_ERROR;
}

static void kea_stdio_close(void *context)
{
    kea_release(((const kea_stdio *)context)->pack, context);
}

kea_status kea_attach_file(kea_pack *pack, const char *path)
{
    FILE *file = fopen(path, "rb");
    kea_stdio *source;
    long size;
    if (!file)
        return KEA_IO_ERROR;
    size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    fclose(file);
    if (size < 0)
        return KEA_IO_ERROR;
    source = (kea_stdio *)kea_allocate(pack, sizeof *source + strlen(path) + 1);
    if (!source)
        return KEA_OUT_OF_MEMORY;
    source->pack = pack;
    source->path = (char *)memcpy(source + 1, path, strlen(path) + 1);
    pack->size = (uint64_t)size;
    pack->io.context = source;
    pack->io.read = kea_stdio_read;
    pack->io.close = kea_stdio_close;
    return KEA_OK;
}

void kea_unmap_file(kea_pack *pack)
{
    (void)pack; /* nothing is ever mapped */
}

#endif
