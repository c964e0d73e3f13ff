/* Getting at a pack by its path. The file is mapped if it can be, and otherwise kept open, so that
 * replacing it changes nothing. There is a part for Windows, for POSIX and for plain stdio. */
#include "kea_private.h"

#include <string.h>

#if !defined(KEA_STDIO) && (!defined(KEA_NO_MMAP) || __STDC_HOSTED__)
#define KEA_HAS_SYSTEM
#endif

#if defined(KEA_HAS_SYSTEM) && defined(_WIN32)

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

typedef HANDLE kea_handle;

/* Writing is shared, because updates are appended to their file while games read it. */
static kea_status kea_open_for(const kea_pack *pack, const char *path, DWORD access, HANDLE *file)
{
    int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, NULL, 0);
    WCHAR usual[MAX_PATH], *wide = usual; /* so that a refresh with nothing new allocates nothing */
    if (length <= 0)
        return KEA_BAD_ARGUMENT;
    if (length > MAX_PATH)
        wide = (WCHAR *)kea_allocate(pack, (size_t)length * sizeof *wide);
    if (!wide)
        return KEA_OUT_OF_MEMORY;
    MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, length);
    *file = CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                        OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL);
    if (wide != usual)
        kea_release(pack, wide);
    return *file == INVALID_HANDLE_VALUE ? KEA_IO_ERROR : KEA_OK;
}

uint64_t kea_stamp_file(const kea_pack *pack, const char *path)
{
    BY_HANDLE_FILE_INFORMATION facts;
    HANDLE file;
    uint64_t stamp = 1;
    kea_status status = kea_open_for(pack, path, 0, &file);
    if (status != KEA_OK)
        return status == KEA_OUT_OF_MEMORY; /* which does not show that it is absent */
    if (GetFileInformationByHandle(file, &facts)) {
        stamp = kea_mix(kea_mix(stamp, facts.nFileIndexLow), facts.nFileSizeLow);
        stamp = kea_mix(stamp, facts.ftLastWriteTime.dwLowDateTime);
        stamp = kea_mix(stamp, facts.ftLastWriteTime.dwHighDateTime);
    }
    CloseHandle(file);
    return stamp | 1;
}

static kea_status kea_open_handle(kea_pack *pack, const char *path, kea_handle *file)
{
    LARGE_INTEGER size;
    kea_status status = kea_open_for(pack, path, GENERIC_READ, file);
    if (status != KEA_OK)
        return status;
    if (!GetFileSizeEx(*file, &size)) {
        CloseHandle(*file);
        return KEA_IO_ERROR;
    }
    pack->size = (uint64_t)size.QuadPart;
    return KEA_OK;
}

static void kea_close_handle(kea_handle *file)
{
    CloseHandle(*file);
}

static size_t kea_read_handle(kea_handle *file, uint64_t offset, void *buffer, size_t length)
{
    OVERLAPPED place;
    DWORD done = 0;
    memset(&place, 0, sizeof place);
    place.Offset = (DWORD)offset;
    place.OffsetHigh = (DWORD)(offset >> 32);
    return ReadFile(*file, buffer, (DWORD)length, &done, &place) ? done : 0;
}

#ifndef KEA_NO_MMAP
#define KEA_MAPS

static void *kea_map_handle(const kea_handle *file, size_t size)
{
    HANDLE mapping = CreateFileMappingW(*file, NULL, PAGE_READONLY, 0, 0, NULL);
    void *view = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, size) : NULL;
    if (mapping)
        CloseHandle(mapping);
    return view;
}

void kea_unmap_file(kea_pack *pack)
{
    UnmapViewOfFile(pack->owned);
}

#define KEA_ADVISES_MAPPINGS

/* It is looked up by name, because Windows 7 lacks it. */
static void kea_advise_mapping(unsigned char *mapping, size_t offset, size_t length)
{
    typedef struct kea_memory_range {
        void *start;
        SIZE_T length;
    } kea_memory_range;
    BOOL(WINAPI * prefetch)(HANDLE, ULONG_PTR, kea_memory_range *, ULONG);
    HMODULE kernel = GetModuleHandleW(L"kernel32.dll");
    FARPROC found = kernel ? GetProcAddress(kernel, "PrefetchVirtualMemory") : NULL;
    kea_memory_range range;
    if (!found)
        return;
    memcpy(&prefetch, &found, sizeof prefetch);
    range.start = mapping + offset;
    range.length = length;
    prefetch(GetCurrentProcess(), 1, &range, 0);
}
#endif

#elif defined(KEA_HAS_SYSTEM) && (defined(__unix__) || defined(__APPLE__))

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Under a strict -std, glibc hides these. O_NONBLOCK keeps a FIFO from hanging the game. */
#if defined(__GLIBC__) && !defined(__USE_XOPEN2K8) && !defined(__USE_UNIX98)
extern ssize_t pread64(int, void *, size_t, int64_t);
#define KEA_PREAD pread64
#else
#define KEA_PREAD pread
#endif
#ifdef O_CLOEXEC
#define KEA_OPEN_FLAGS (O_RDONLY | O_NONBLOCK | O_CLOEXEC)
#else
#define KEA_OPEN_FLAGS (O_RDONLY | O_NONBLOCK)
#endif

/* Where a file's time is a timespec, `st_mtime` is a macro. A strict -std names it otherwise. */
#if defined(__APPLE__) && defined(st_mtime)
#define KEA_NANOSECONDS st_mtimespec.tv_nsec
#elif defined(st_mtime)
#define KEA_NANOSECONDS st_mtim.tv_nsec
#elif defined(__APPLE__) || defined(__GLIBC__)
#define KEA_NANOSECONDS st_mtimensec
#else
#define KEA_NANOSECONDS st_mtime
#endif

uint64_t kea_stamp_file(const kea_pack *pack, const char *path)
{
    struct stat facts;
    uint64_t stamp;
    (void)pack;
    if (stat(path, &facts) != 0)
        return 0;
    stamp = kea_mix(kea_mix(1, (uint64_t)facts.st_ino), (uint64_t)facts.st_size);
    return kea_mix(kea_mix(stamp, (uint64_t)facts.st_mtime), (uint64_t)facts.KEA_NANOSECONDS) | 1;
}

typedef int kea_handle;

static kea_status kea_open_handle(kea_pack *pack, const char *path, kea_handle *file)
{
    struct stat facts;
    *file = open(path, KEA_OPEN_FLAGS);
    if (*file < 0)
        return KEA_IO_ERROR;
#ifndef O_CLOEXEC
    fcntl(*file, F_SETFD, FD_CLOEXEC);
#endif
    if (fstat(*file, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        close(*file);
        return KEA_IO_ERROR;
    }
    pack->size = (uint64_t)facts.st_size;
    return KEA_OK;
}

static void kea_close_handle(const kea_handle *file)
{
    close(*file);
}

static size_t kea_read_handle(const kea_handle *file, uint64_t offset, void *buffer, size_t length)
{
    ssize_t done;
    do
        done = KEA_PREAD(*file, buffer, length, (off_t)offset);
    while (done < 0 && errno == EINTR);
    return done < 0 ? 0 : (size_t)done;
}

/* Linux reads no more for one hint than the disk's read-ahead, which by default is this. */
enum { KEA_HINT_SIZE = 128 * 1024 };

#if defined(POSIX_FADV_WILLNEED) && !defined(__EMSCRIPTEN__)
#define KEA_FADVISE(file, offset, length) posix_fadvise(file, offset, length, POSIX_FADV_WILLNEED)
#elif defined(__GLIBC__)
extern int posix_fadvise64(int, int64_t, int64_t, int);
#define KEA_FADVISE(file, offset, length) posix_fadvise64(file, offset, length, 3)
#endif

#ifdef KEA_FADVISE
#define KEA_ADVISES_HANDLES

static void kea_advise_handle(const kea_handle *file, uint64_t offset, uint64_t length)
{
    uint64_t end = offset + length;
    for (offset -= offset % (uint64_t)sysconf(_SC_PAGESIZE); offset < end; offset += KEA_HINT_SIZE)
        KEA_FADVISE(*file, (off_t)offset,
                    (off_t)(end - offset < KEA_HINT_SIZE ? end - offset : (uint64_t)KEA_HINT_SIZE));
}
#endif

#ifndef KEA_NO_MMAP
#define KEA_MAPS
#include <sys/mman.h>

static void *kea_map_handle(const kea_handle *file, size_t size)
{
    void *mapping = mmap(NULL, size, PROT_READ, MAP_PRIVATE, *file, 0);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the system's own constant */
    return mapping == MAP_FAILED ? NULL : mapping;
}

void kea_unmap_file(kea_pack *pack)
{
    munmap(pack->owned, pack->mapped_size);
}

#if defined(POSIX_MADV_WILLNEED) && !defined(__EMSCRIPTEN__)
#define KEA_WILL_NEED POSIX_MADV_WILLNEED
#elif defined(__GLIBC__)
extern int posix_madvise(void *, size_t, int);
#define KEA_WILL_NEED 3
#endif

#ifdef KEA_WILL_NEED
#define KEA_ADVISES_MAPPINGS

static void kea_advise_mapping(unsigned char *mapping, size_t offset, size_t length)
{
    size_t end = offset + length;
    for (offset -= offset % (size_t)sysconf(_SC_PAGESIZE); offset < end; offset += KEA_HINT_SIZE)
        posix_madvise(mapping + offset,
                      end - offset < KEA_HINT_SIZE ? end - offset : (size_t)KEA_HINT_SIZE,
                      KEA_WILL_NEED);
}
#endif
#endif

#else

#include <stdio.h>

/* Plain C knows no times. A pack starts with its checksum, and updates start with their series. */
uint64_t kea_stamp_file(const kea_pack *pack, const char *path)
{
    unsigned char start[KEA_FRAME_BODY_CHECK];
    FILE *file = fopen(path, "rb");
    uint64_t stamp;
    (void)pack;
    if (!file)
        return 0;
    stamp = kea_crc32(start, fread(start, 1, sizeof start, file));
    stamp = kea_mix(stamp, fseek(file, 0, SEEK_END) == 0 ? (uint64_t)ftell(file) : 0);
    fclose(file);
    return stamp | 1;
}

typedef struct kea_handle {
    FILE *file;
    void *lock; /* NULL while no thread reads */
} kea_handle;

static kea_status kea_open_handle(kea_pack *pack, const char *path, kea_handle *handle)
{
    long size;
    handle->lock = NULL;
    handle->file = fopen(path, "rb");
    if (!handle->file)
        return KEA_IO_ERROR;
    size = fseek(handle->file, 0, SEEK_END) == 0 ? ftell(handle->file) : -1;
    if (size < 0) {
        fclose(handle->file);
        return KEA_IO_ERROR;
    }
    pack->size = (uint64_t)size;
    return KEA_OK;
}

static void kea_close_handle(kea_handle *handle)
{
    fclose(handle->file);
}

/* Threads share the file's position, and plain C has no lock, so they take turns by spinning. */
static size_t kea_read_handle(kea_handle *handle, uint64_t offset, void *buffer, size_t length)
{
    size_t done;
    while (kea_exchange_if(&handle->lock, NULL, handle))
        continue;
    done = fseek(handle->file, (long)offset, SEEK_SET) ? 0 : fread(buffer, 1, length, handle->file);
    kea_exchange_if(&handle->lock, handle, NULL);
    return done;
}

#endif

#ifndef KEA_MAPS
static void *kea_map_handle(const kea_handle *file, size_t size)
{
    (void)file, (void)size;
    return NULL;
}

void kea_unmap_file(kea_pack *pack)
{
    (void)pack; /* nothing is ever mapped */
}
#endif

typedef struct kea_open_file {
    kea_handle handle;
    uint64_t start; /* of the pack */
    kea_options options;
} kea_open_file;

static kea_status kea_read_open_file(void *context, uint64_t offset, void *buffer, size_t length)
{
    const size_t most = (size_t)1 << 30;
    kea_open_file *file = (kea_open_file *)context;
    size_t done, step;
    for (done = 0; done < length; done += step) {
        step = kea_read_handle(&file->handle, file->start + offset + done, (char *)buffer + done,
                               length - done < most ? length - done : most);
        if (step == 0)
            return KEA_IO_ERROR;
    }
    return KEA_OK;
}

static void kea_close_open_file(void *context)
{
    kea_open_file *file = (kea_open_file *)context;
    kea_close_handle(&file->handle);
    file->options.release(file->options.context, file);
}

kea_status kea_attach_file(kea_pack *pack, const char *path)
{
    kea_open_file *file = NULL;
    kea_handle handle;
    kea_status status = kea_open_handle(pack, path, &handle);
    if (status != KEA_OK)
        return status;
    /* A larger mapping would leave a 32-bit game too few addresses. */
    if (pack->size > 0 && pack->size <= SIZE_MAX / 2)
        pack->owned = kea_map_handle(&handle, (size_t)pack->size);
    if (!pack->owned)
        file = (kea_open_file *)kea_allocate(pack, sizeof *file);
    if (!file) {
        kea_close_handle(&handle);
        pack->bytes = (const unsigned char *)pack->owned;
        pack->mapped_size = (size_t)pack->size;
        return pack->owned ? KEA_OK : KEA_OUT_OF_MEMORY;
    }
    file->handle = handle;
    file->start = 0;
    file->options = pack->options;
    pack->io.context = file;
    pack->io.read = kea_read_open_file;
    pack->io.close = kea_close_open_file;
    return KEA_OK;
}

int kea_owns_io(const kea_pack *pack)
{
    return pack->io.read == kea_read_open_file;
}

void kea_read_ahead(const kea_pack *file, uint64_t offset, uint64_t length)
{
#ifdef KEA_ADVISES_MAPPINGS
    unsigned char *mapping = (unsigned char *)file->owned;
    if (mapping && !file->io.read && file->number < KEA_FIRST_UPDATE)
        kea_advise_mapping(mapping, (size_t)(file->bytes - mapping) + (size_t)offset,
                           (size_t)length);
#endif
#ifdef KEA_ADVISES_HANDLES
    if (kea_owns_io(file)) {
        const kea_open_file *opened = (const kea_open_file *)file->io.context;
        kea_advise_handle(&opened->handle, opened->start + offset, length);
    }
#endif
    (void)file, (void)offset, (void)length;
}

void kea_skip_bytes(kea_pack *pack, uint64_t count)
{
    if (kea_owns_io(pack))
        ((kea_open_file *)pack->io.context)->start += count;
    else
        pack->bytes += (size_t)count;
}
