/* Windows will not rename a folder while one below it is open. So only the topmost folders are
 * opened, each watched with all that is below it, and notices from other folders are dropped. */
#include "base/events.h"

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "base/windows/win32.h"

enum { BLOCK_SIZE = 1 << 20, WAKING = 0 };

/* Windows does not say when a file is closed, so this is how often a written one is tried. */
#define QUIET_SECONDS 0.05
/* Some programs keep a saved file open for as long as they show it. */
#define LONGEST_SILENCE 10.0

typedef struct writing {
    double last_notice;
    double next_try; /* 0 once it is over */
} writing;

typedef struct watch {
    char *path;
    uint64_t inode;
    ULONG_PTR key; /* never used again, since a closed watch may leave a notice in the port */
    bool is_deep, is_wanted;
    HANDLE folder;
    OVERLAPPED request;
    _Alignas(FILE_NOTIFY_INFORMATION) char block[BLOCK_SIZE];
} watch;

typedef struct folder {
    uint64_t inode;
    ULONG_PTR key; /* of the watch that covers it; 0 for none */
    bool covers_below;
} folder;

typedef struct folders {
    kp_pool paths;
    KP_ARRAY(folder) all;
} folders;

struct kp_listener {
    HANDLE port;
    KP_ARRAY(watch *) watches;
    ULONG_PTR last_key;
    folders folders;
    kp_pool renamed; /* the old paths */
    kp_pool written;
    KP_ARRAY(writing) writings; /* by written path */
    kp_buffer path;
};

kp_listener *kp_open_listener(void)
{
    kp_listener *listener = kp_alloc(1, sizeof *listener);
    listener->port = CreateIoCompletionPort(INVALID_HANDLE_VALUE, NULL, 0, 1);
    return listener;
}

static bool ask_for_notices(watch *w)
{
    DWORD kinds = FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME |
                  FILE_NOTIFY_CHANGE_SIZE | FILE_NOTIFY_CHANGE_LAST_WRITE |
                  FILE_NOTIFY_CHANGE_ATTRIBUTES;
    return ReadDirectoryChangesW(w->folder, w->block, BLOCK_SIZE, w->is_deep, kinds, NULL,
                                 &w->request, NULL);
}

/* The system writes to the block until the request has ended. */
static void close_watch(kp_listener *listener, size_t index)
{
    watch *w = listener->watches.items[index];
    DWORD size;
    if (CancelIoEx(w->folder, &w->request))
        GetOverlappedResult(w->folder, &w->request, &size, TRUE);
    CloseHandle(w->folder);
    CloseHandle(w->request.hEvent);
    free(w->path);
    free(w);
    listener->watches.items[index] = listener->watches.items[--listener->watches.count];
}

static void free_folders(folders *list)
{
    kp_pool_free(&list->paths);
    free(list->all.items);
}

void kp_close_listener(kp_listener *listener)
{
    while (listener->watches.count)
        close_watch(listener, 0);
    CloseHandle(listener->port);
    free(listener->watches.items);
    free_folders(&listener->folders);
    kp_pool_free(&listener->renamed);
    kp_pool_free(&listener->written);
    free(listener->writings.items);
    kp_buffer_free(&listener->path);
    free(listener);
}

/* A server need not tell of what other machines do. */
static bool is_remote(const char *path)
{
    WCHAR drive[] = {(WCHAR)path[0], L':', L'\\', 0};
    return path[0] == '/' || GetDriveTypeW(drive) == DRIVE_REMOTE;
}

/* Returns its key, or 0. */
static ULONG_PTR find_watch(kp_listener *listener, const char *path, uint64_t inode, bool is_deep)
{
    KP_EACH (old, &listener->watches) {
        if ((*old)->inode == inode && (*old)->is_deep == is_deep && kp_equal((*old)->path, path)) {
            (*old)->is_wanted = true;
            return (*old)->key;
        }
    }
    watch *w = kp_alloc(1, sizeof *w);
    w->path = memcpy(kp_alloc(strlen(path) + 1, 1), path, strlen(path));
    w->inode = inode;
    w->key = ++listener->last_key;
    w->is_deep = is_deep;
    w->folder = kp_open_handle(path, FILE_LIST_DIRECTORY, OPEN_EXISTING, FILE_FLAG_OVERLAPPED);
    w->request.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL);
    w->is_wanted = w->folder != INVALID_HANDLE_VALUE && w->request.hEvent && listener->port &&
                   CreateIoCompletionPort(w->folder, listener->port, w->key, 0) &&
                   ask_for_notices(w);
    KP_PUSH(&listener->watches, w);
    return w->is_wanted ? w->key : 0;
}

static const folder *find_folder(const folders *list, const char *path)
{
    uint32_t number = kp_pool_find(&list->paths, path, strlen(path));
    return number == KP_NONE ? NULL : &list->all.items[number];
}

/* A drive, or a folder above the current one, holds too much else to be watched as a whole. */
static void add_folder(kp_listener *listener, folders *now, const char *path, const char *current,
                       kp_listening *result)
{
    kp_stamp stamp;
    if (find_folder(now, path) || kp_look(path, &stamp) != KP_FOLDER)
        return;
    const folder *above = find_folder(now, kp_path_folder(&now->paths.arena, path));
    folder made = {stamp.inode, above ? above->key : 0, true};
    /* Notices from above pass through no link, and spell this folder as the disk does. */
    if (!above || !above->covers_below || kp_is_link(path) ||
        !kp_equal(kp_path_as_listed(&now->paths.arena, path), path)) {
        const char *below = kp_path_below(path, current);
        made.covers_below = !kp_is_root(path) && !(below && below[0]);
        made.key = is_remote(path) ? 0 : find_watch(listener, path, made.inode, made.covers_below);
    }
    if (!made.key)
        result->fault = is_remote(path) ? "a folder is on a disk that gives no notice of changes"
                                        : "the system gives no notice of changes";
    const folder *old = find_folder(&listener->folders, path);
    result->has_new |= made.key && (!old || old->inode != made.inode || old->key != made.key);
    kp_pool_add(&now->paths, path, strlen(path));
    KP_PUSH(&now->all, made);
}

kp_listening kp_listen_to(kp_listener *listener, const kp_strings *paths)
{
    kp_listening result = {0};
    kp_arena arena = {0};
    folders now = {0};
    const char *current = kp_absolute_path(&arena, ".");
    /* In this order, each folder comes after those above it. */
    const char **sorted = kp_arena_copy(&arena, paths->items, paths->count, sizeof *sorted);
    kp_sort(sorted, paths->count, sizeof *sorted, kp_compare_strings);
    KP_EACH (w, &listener->watches)
        (*w)->is_wanted = false;
    for (size_t i = 0; i < paths->count; i++)
        add_folder(listener, &now, sorted[i], current, &result);
    for (size_t i = listener->watches.count; i-- > 0;)
        if (!listener->watches.items[i]->is_wanted)
            close_watch(listener, i);
    free_folders(&listener->folders);
    listener->folders = now;
    kp_arena_free(&arena);
    return result;
}

static void note_writing(kp_listener *listener, const char *path, bool goes_on)
{
    uint32_t number = kp_pool_add(&listener->written, path, strlen(path));
    if (number == listener->writings.count)
        KP_PUSH(&listener->writings, (writing){0});
    double now = kp_seconds();
    listener->writings.items[number] = (writing){now, goes_on ? now + QUIET_SECONDS : 0};
}

/* A notice may spell any part of its path as a short name, such as SPRITE~1. */
static const char *with_long_names(const watch *w, const char *path, kp_arena *arena)
{
    char *rest = kp_arena_string(arena, path + strlen(w->path));
    if (!strchr(rest, '~'))
        return path;
    const char *whole = w->path;
    for (char *part = strtok(rest, "/"); part; part = strtok(NULL, "/"))
        whole = kp_path_as_listed(arena, kp_path_join(arena, whole, part));
    return whole;
}

/* Wine goes on telling of what is in a renamed folder by its old path. */
static bool is_in_renamed_folder(const kp_listener *listener, const char *path, kp_arena *arena)
{
    while (!kp_is_root(path) && strchr(path, '/')) {
        path = kp_path_folder(arena, path);
        if (kp_pool_find(&listener->renamed, path, strlen(path)) != KP_NONE)
            return kp_look(path, NULL) == KP_ABSENT;
    }
    return false;
}

static void hand_over(kp_listener *listener, const watch *w, DWORD action, kp_event_taker *take,
                      void *context)
{
    kp_arena arena = {0};
    const char *path = with_long_names(w, listener->path.data, &arena);
    const folder *holder = find_folder(&listener->folders, kp_path_folder(&arena, path));
    bool is_gone = action == FILE_ACTION_REMOVED || action == FILE_ACTION_RENAMED_OLD_NAME;
    if (holder && action == FILE_ACTION_RENAMED_OLD_NAME)
        kp_pool_add(&listener->renamed, path, strlen(path));
    if (!holder) {
        if (is_in_renamed_folder(listener, path, &arena))
            take(context, KP_EVENTS_LOST, NULL);
    } else if (is_gone ? find_folder(&listener->folders, path) != NULL
                       : kp_look(path, NULL) == KP_FOLDER) {
        if (action != FILE_ACTION_MODIFIED)
            take(context, KP_FOLDER_CHANGED, path);
    } else if (is_gone || action == FILE_ACTION_RENAMED_NEW_NAME) {
        note_writing(listener, path, false);
        take(context, is_gone ? KP_FILE_GONE : KP_FILE_CHANGED, path);
        /* Only a listing can tell which file had that short name. */
        const char *tilde = is_gone ? strchr(kp_path_leaf(path), '~') : NULL;
        if (tilde && kp_is_digit(tilde[1]))
            take(context, KP_FOLDER_CHANGED, kp_path_folder(&arena, path));
    } else {
        note_writing(listener, path, true);
        take(context, KP_FILE_WRITING, path);
    }
    kp_arena_free(&arena);
}

static void take_block(kp_listener *listener, const watch *w, kp_event_taker *take, void *context)
{
    for (const char *at = w->block; at;) {
        const FILE_NOTIFY_INFORMATION *notice = (const FILE_NOTIFY_INFORMATION *)at;
        kp_truncate(&listener->path, 0);
        kp_append_format(&listener->path, "%s%s", w->path, kp_path_leaf(w->path)[0] ? "/" : "");
        kp_append_narrow(&listener->path,
                         (const WCHAR *)(at + offsetof(FILE_NOTIFY_INFORMATION, FileName)),
                         (int)(notice->FileNameLength / sizeof(WCHAR)));
        for (char *c = listener->path.data; (c = strchr(c, '\\'));)
            *c = '/';
        hand_over(listener, w, notice->Action, take, context);
        at = notice->NextEntryOffset ? at + notice->NextEntryOffset : NULL;
    }
}

/* A request ends with no bytes if too much has happened, or if its folder is gone. */
static void take_request(kp_listener *listener, ULONG_PTR key, DWORD size, kp_event_taker *take,
                         void *context)
{
    for (size_t i = 0; i < listener->watches.count; i++) {
        watch *w = listener->watches.items[i];
        if (w->key != key)
            continue;
        if (size)
            take_block(listener, w, take, context);
        bool goes_on = ask_for_notices(w);
        if (!size || !goes_on)
            take(context, KP_EVENTS_LOST, NULL);
        if (!goes_on)
            close_watch(listener, i);
        return;
    }
}

/* A file cannot be opened in a way that bars writers while it has one. */
static bool has_writer(const char *path)
{
    kp_wide wide;
    if (!kp_widen_path(&wide, path))
        return false;
    HANDLE file = CreateFileW(wide.text, FILE_READ_DATA, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_SHARING_VIOLATION;
    CloseHandle(file);
    return false;
}

/* Returns whether any file is still being written. */
static bool take_closed_files(kp_listener *listener, kp_event_taker *take, void *context)
{
    double now = kp_seconds();
    bool has_more = false;
    for (size_t i = 0; i < listener->writings.count; i++) {
        writing *file = &listener->writings.items[i];
        if (file->next_try > 0 && file->next_try <= now) {
            const char *path = listener->written.strings.items[i];
            bool goes_on = now - file->last_notice < LONGEST_SILENCE && has_writer(path);
            file->next_try = goes_on ? now + QUIET_SECONDS : 0;
            take(context, goes_on ? KP_FILE_WRITING : KP_FILE_CHANGED, path);
        }
        has_more = has_more || file->next_try > 0;
    }
    return has_more;
}

bool kp_take_events(kp_listener *listener, int milliseconds, kp_event_taker *take, void *context)
{
    /* A program that never stops writing must not keep this here. */
    enum { MOST_BLOCKS = 64, WHILE_WRITING = 15 };
    DWORD wait = milliseconds < 0 ? INFINITE : (DWORD)milliseconds;
    if (listener->writings.count && wait > WHILE_WRITING)
        wait = WHILE_WRITING;
    bool is_woken = false;
    for (int blocks = 0; blocks < MOST_BLOCKS; blocks++) {
        DWORD size = 0;
        ULONG_PTR key = WAKING;
        OVERLAPPED *request = NULL;
        BOOL ok =
            GetQueuedCompletionStatus(listener->port, &size, &key, &request, blocks ? 0 : wait);
        if (!ok && !request)
            break;
        is_woken = is_woken || key == WAKING;
        take_request(listener, key, ok ? size : 0, take, context);
    }
    if (!take_closed_files(listener, take, context)) {
        kp_pool_free(&listener->written);
        listener->written = (kp_pool){0};
        listener->writings.count = 0;
    }
    return !is_woken;
}

void kp_wake_listener(kp_listener *listener)
{
    PostQueuedCompletionStatus(listener->port, 0, WAKING, NULL);
}
