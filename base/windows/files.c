#include "base/files.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/windows/win32.h"

enum { MOST_AT_ONCE = 1 << 26 };

/* Windows counts tenths of microseconds from 1601. A time centuries away wraps. */
static int64_t nanoseconds(int64_t time)
{
    return (int64_t)(((uint64_t)time - UINT64_C(116444736000000000)) * 100);
}

/* A file's time may come from a coarser clock than ours, so this one stays a step behind. */
int64_t kp_file_clock(void)
{
    enum { STEP = 10000000 };
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    int64_t time = nanoseconds((int64_t)now.dwHighDateTime << 32 | now.dwLowDateTime);
    return time - time % STEP - STEP;
}

HANDLE kp_open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags)
{
    kp_wide wide;
    if (!kp_widen_path(&wide, path))
        return INVALID_HANDLE_VALUE;
    HANDLE file;
    unsigned tries = 0;
    do
        file = CreateFileW(wide.text, access, KP_SHARE_ALL, NULL, disposition,
                           flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
    while (file == INVALID_HANDLE_VALUE &&
           (GetLastError() != ERROR_ACCESS_DENIED || disposition != OPEN_EXISTING) &&
           kp_should_retry(&tries));
    return file;
}

/* Other reparse points, such as the files of a cloud drive, are ordinary files. */
static bool is_link(HANDLE file)
{
    FILE_ATTRIBUTE_TAG_INFO tag;
    return GetFileInformationByHandleEx(file, FileAttributeTagInfo, &tag, sizeof tag) &&
           tag.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
           IsReparseTagNameSurrogate(tag.ReparseTag);
}

bool kp_facts_of(int descriptor, kp_file_facts *facts)
{
    HANDLE file = kp_handle(descriptor);
    BY_HANDLE_FILE_INFORMATION info = {0};
    FILE_BASIC_INFO times = {0};
    *facts = (kp_file_facts){KP_SPECIAL};
    if (GetFileType(file) != FILE_TYPE_DISK)
        return true;
    if (!kp_checked(GetFileInformationByHandle(file, &info) &&
                    GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times)))
        return false;
    /* FAT keeps no time of change. */
    int64_t modified = times.LastWriteTime.QuadPart, changed = times.ChangeTime.QuadPart;
    *facts = (kp_file_facts){info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? KP_FOLDER : KP_FILE,
                             {(uint64_t)info.nFileSizeHigh << 32 | info.nFileSizeLow,
                              (uint64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow,
                              nanoseconds(modified), nanoseconds(changed ? changed : modified)},
                             info.dwVolumeSerialNumber,
                             info.nNumberOfLinks};
    return true;
}

bool kp_facts_at(const char *path, bool follows_link, kp_file_facts *facts)
{
    HANDLE file = kp_open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING,
                                 follows_link ? 0 : FILE_FLAG_OPEN_REPARSE_POINT);
    if (!kp_checked(file != INVALID_HANDLE_VALUE))
        return false;
    bool ok = kp_facts_of(HandleToLong(file), facts);
    if (!follows_link && is_link(file))
        facts->kind = KP_SPECIAL;
    CloseHandle(file);
    return ok;
}

/* A folder's listing has sizes and times too, but NTFS lets those fall behind. */
bool kp_facts_in(int descriptor, const char *folder, const char *leaf, kp_file_facts *facts)
{
    (void)descriptor;
    kp_buffer path = {0};
    kp_append_format(&path, "%s%s%s", folder, kp_path_leaf(folder)[0] ? "/" : "", leaf);
    bool ok = kp_facts_at(path.data, true, facts);
    kp_buffer_free(&path);
    return ok;
}

bool kp_is_link(const char *path)
{
    HANDLE file =
        kp_open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    bool found = is_link(file);
    CloseHandle(file);
    return found;
}

int kp_open_descriptor(const char *path, kp_opening opening)
{
    static const struct {
        DWORD access, disposition, flags;
    } ways[] = {
        [KP_OPEN_FILE] = {GENERIC_READ, OPEN_EXISTING},
        [KP_OPEN_STREAM] = {GENERIC_READ, OPEN_EXISTING},
        [KP_OPEN_FOLDER] = {FILE_READ_ATTRIBUTES, OPEN_EXISTING},
        [KP_OPEN_EXISTING] = {GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING},
        [KP_OPEN_NEW] = {GENERIC_READ | GENERIC_WRITE, CREATE_NEW},
        [KP_OPEN_ANY] = {GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS},
        [KP_OPEN_NO_LINK] = {GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS,
                             FILE_FLAG_OPEN_REPARSE_POINT},
        [KP_OPEN_TO_LOCK] = {GENERIC_READ, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT},
    };
    HANDLE file =
        kp_open_handle(path, ways[opening].access, ways[opening].disposition, ways[opening].flags);
    if (!kp_checked(file != INVALID_HANDLE_VALUE))
        return -1;
    if (!ways[opening].flags || !is_link(file))
        return HandleToLong(file);
    CloseHandle(file);
    errno = ELOOP;
    return -1;
}

int kp_open_standard_input(void)
{
    HANDLE self = GetCurrentProcess(), copy;
    return kp_checked(DuplicateHandle(self, GetStdHandle(STD_INPUT_HANDLE), self, &copy, 0, FALSE,
                                      DUPLICATE_SAME_ACCESS))
               ? HandleToLong(copy)
               : -1;
}

void kp_close_descriptor(int descriptor)
{
    if (descriptor < 0)
        return;
    kp_release_locks_of(descriptor);
    CloseHandle(kp_handle(descriptor));
}

static int64_t read_from(int descriptor, OVERLAPPED *place, void *bytes, size_t size)
{
    DWORD got = 0;
    BOOL ok = ReadFile(kp_handle(descriptor), bytes,
                       size < MOST_AT_ONCE ? (DWORD)size : MOST_AT_ONCE, &got, place);
    return kp_checked(ok || GetLastError() == ERROR_HANDLE_EOF ||
                      GetLastError() == ERROR_BROKEN_PIPE)
               ? (int64_t)got
               : -1;
}

int64_t kp_read_some(int descriptor, void *bytes, size_t size)
{
    return read_from(descriptor, NULL, bytes, size);
}

int64_t kp_read_some_at(int descriptor, uint64_t offset, void *bytes, size_t size)
{
    OVERLAPPED place = kp_at_offset(offset);
    return read_from(descriptor, &place, bytes, size);
}

int64_t kp_write_some_at(int descriptor, uint64_t offset, const void *bytes, size_t size)
{
    OVERLAPPED place = kp_at_offset(offset);
    DWORD put = 0;
    return kp_checked(WriteFile(kp_handle(descriptor), bytes,
                                size < MOST_AT_ONCE ? (DWORD)size : MOST_AT_ONCE, &put, &place))
               ? (int64_t)put
               : -1;
}

bool kp_list_folder(const char *path, kp_buffer *names)
{
    HANDLE folder = kp_open_handle(path, FILE_LIST_DIRECTORY, OPEN_EXISTING, 0);
    if (!kp_checked(folder != INVALID_HANDLE_VALUE))
        return false;
    _Alignas(FILE_FULL_DIR_INFO) char block[65536];
    while (GetFileInformationByHandleEx(folder, FileFullDirectoryInfo, block, sizeof block)) {
        for (const char *at = block; at;) {
            const FILE_FULL_DIR_INFO *item = (const FILE_FULL_DIR_INFO *)at;
            const WCHAR *name = (const WCHAR *)(at + offsetof(FILE_FULL_DIR_INFO, FileName));
            size_t length = item->FileNameLength / sizeof *name;
            if (length > 2 || wcsncmp(name, L"..", length) != 0) {
                kp_append_narrow(names, name, (int)length);
                kp_append_char(names, '\0');
            }
            at = item->NextEntryOffset ? at + item->NextEntryOffset : NULL;
        }
    }
    /* The top of an empty drive has not even a ".". */
    bool ok =
        kp_checked(GetLastError() == ERROR_NO_MORE_FILES || GetLastError() == ERROR_FILE_NOT_FOUND);
    CloseHandle(folder);
    return ok;
}
