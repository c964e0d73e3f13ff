#include "base/events.h"

#include "base/buffer.h"
#include "base/files.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

/* The system has one watch for a folder, whichever paths lead to it. */
typedef struct folder {
    int watch;
    const char *path;
    uint32_t next; /* with the same watch */
} folder;

typedef struct folders {
    KP_ARRAY(folder) all;
    kp_table by_watch;
    kp_arena arena;
} folders;

struct kp_listener {
    int events, wake[2];
    folders folders;
    kp_buffer path;
};

kp_listener *kp_open_listener(void)
{
    kp_listener *listener = kp_alloc(1, sizeof *listener);
    listener->events = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    if (pipe2(listener->wake, O_CLOEXEC | O_NONBLOCK) != 0)
        listener->wake[0] = listener->wake[1] = -1;
    return listener;
}

static void free_folders(folders *list)
{
    free(list->all.items);
    kp_table_free(&list->by_watch);
    kp_arena_free(&list->arena);
}

void kp_close_listener(kp_listener *listener)
{
    close(listener->events);
    close(listener->wake[0]);
    close(listener->wake[1]);
    free_folders(&listener->folders);
    kp_buffer_free(&listener->path);
    free(listener);
}

/* These accept a watch, but tell nothing of what another machine does. */
static bool is_remote(const char *path)
{
    static const uint32_t kinds[] = {0x6969 /* NFS */,
                                     0x517b /* SMB */,
                                     0xff534d42 /* CIFS */,
                                     0xfe534d42 /* SMB 2 */,
                                     0x01021997 /* 9P */,
                                     0x65735546 /* FUSE */,
                                     0x00c36400 /* Ceph */,
                                     0x5346414f /* AFS */,
                                     0x786f4256 /* VirtualBox */,
                                     0x0bd00bd0 /* Lustre */};
    struct statfs disk;
    bool found = false;
    for (size_t i = 0; i < KP_COUNT(kinds) && (i || statfs(path, &disk) == 0); i++)
        found = found || (uint32_t)disk.f_type == kinds[i];
    return found;
}

static void add_folder(kp_listener *listener, folders *now, const char *path, kp_listening *result)
{
    uint32_t mask = IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE |
                    IN_DELETE_SELF | IN_MOVE_SELF | IN_ONLYDIR | IN_EXCL_UNLINK;
    int watch = inotify_add_watch(listener->events, path, mask);
    if (watch < 0) {
        if (errno == ENOSPC)
            result->fault =
                "the system's limit of watches (fs.inotify.max_user_watches) is used up";
        else if (errno != ENOENT && errno != ENOTDIR)
            result->fault = "the system gives no notice of changes";
        else /* Whatever took its place may have come before its parent was listened to. */
            result->has_new = result->has_new || kp_look(path, NULL) == KP_FOLDER;
        return;
    }
    if (kp_table_get(&listener->folders.by_watch, (uint64_t)watch) == KP_NONE)
        result->has_new = true;
    if (is_remote(path))
        result->fault = "a folder is on a disk that gives no notice of changes";
    KP_PUSH(&now->all, (folder){watch, kp_arena_string(&now->arena, path),
                                kp_table_get(&now->by_watch, (uint64_t)watch)});
    kp_table_set(&now->by_watch, (uint64_t)watch, (uint32_t)now->all.count - 1);
}

kp_listening kp_listen_to(kp_listener *listener, const kp_strings *paths)
{
    kp_listening result = {0};
    folders now = {0};
    KP_EACH (path, paths)
        add_folder(listener, &now, *path, &result);
    KP_EACH (old, &listener->folders.all)
        if (old->next == KP_NONE && kp_table_get(&now.by_watch, (uint64_t)old->watch) == KP_NONE)
            inotify_rm_watch(listener->events, old->watch);
    free_folders(&listener->folders);
    listener->folders = now;
    return result;
}

/* A file that was opened to be made will be closed. A link is made without being opened. */
static bool is_unwritten(const char *path)
{
    struct stat file;
    return lstat(path, &file) == 0 && S_ISREG(file.st_mode) && !file.st_size && file.st_nlink == 1;
}

static kp_event_kind kind_of(uint32_t mask, const char *path)
{
    if (mask & (IN_ISDIR | IN_DELETE_SELF | IN_MOVE_SELF | IN_UNMOUNT))
        return KP_FOLDER_CHANGED;
    if (mask & (IN_DELETE | IN_MOVED_FROM))
        return KP_FILE_GONE;
    return mask & IN_MODIFY || (mask & IN_CREATE && is_unwritten(path)) ? KP_FILE_WRITING
                                                                        : KP_FILE_CHANGED;
}

static void hand_over(kp_listener *listener, const struct inotify_event *event, const char *leaf,
                      kp_event_taker *take, void *context)
{
    if (event->mask & IN_Q_OVERFLOW)
        take(context, KP_EVENTS_LOST, NULL);
    if (event->mask & (IN_Q_OVERFLOW | IN_IGNORED))
        return;
    const folders *list = &listener->folders;
    for (uint32_t i = kp_table_get(&list->by_watch, (uint64_t)event->wd); i != KP_NONE;
         i = list->all.items[i].next) {
        const char *path = list->all.items[i].path;
        kp_truncate(&listener->path, 0);
        kp_append_format(&listener->path, "%s%s%s", path, leaf[0] && path[1] ? "/" : "", leaf);
        take(context, kind_of(event->mask, listener->path.data), listener->path.data);
    }
}

bool kp_take_events(kp_listener *listener, int milliseconds, kp_event_taker *take, void *context)
{
    struct pollfd inputs[] = {{listener->events, POLLIN}, {listener->wake[0], POLLIN}};
    poll(inputs, KP_COUNT(inputs), milliseconds);
    char block[65536];
    for (ssize_t size;
         inputs[0].revents && (size = read(listener->events, block, sizeof block)) > 0;) {
        struct inotify_event event;
        for (size_t at = 0; at < (size_t)size; at += sizeof event + event.len) {
            memcpy(&event, block + at, sizeof event);
            hand_over(listener, &event, event.len ? block + at + sizeof event : "", take, context);
        }
        /* A program that never stops writing must not keep this here. */
        if ((size_t)size < sizeof block / 2)
            break;
    }
    return !inputs[1].revents || read(listener->wake[0], block, sizeof block) <= 0;
}

void kp_wake_listener(kp_listener *listener)
{
    /* A full pipe wakes it as well. */
    if (write(listener->wake[1], "", 1) < 0)
        return;
}

const char *kp_link_target(kp_arena *arena, const char *path)
{
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target - 1);
    if (length <= 0)
        return NULL;
    target[length] = '\0';
    const char *real = kp_real_path(arena, kp_path_folder(arena, path));
    return kp_path_join(arena, real ? real : kp_path_folder(arena, path), target);
}
