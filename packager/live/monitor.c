#include "packager/live/monitor.h"

#include "base/events.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "packager/live/poll.h"
#include "packager/workspace/pack.h"

/* How long there must be no event, in milliseconds, before a change counts as finished. */
enum {
    AFTER_A_SAVE = 3,
    AFTER_A_REMOVAL = 50, /* some editors move the old file away before they write the new */
    AFTER_A_BURST = 150,  /* a checkout, or a link that writes a program and then its map */
    WHILE_WRITING = 1000,
    LONGEST_WAIT = 10000,
    BURST = 16,
    MOST_PATHS = 50000
};

/* The events since the workspace was last told. */
typedef struct pending {
    unsigned kinds;
    size_t events, writing, gone;
    kp_pool paths;
    kp_indices last_kinds; /* by path: kp_event_kind */
    bool lists_again;
} pending;

struct kp_monitor {
    kp_workspace *workspace;
    kp_listener *listener;
    kp_interests interests;
    kp_digest interests_digest;
    kp_pool links;
    uint32_t links_checked; /* up to this version of the sources */
    bool must_listen_again, always_polls;
    const char *fault;
    kp_poller poller;
    pending pending;
};

kp_monitor *kp_open_monitor(kp_workspace *workspace, bool always_polls)
{
    kp_monitor *monitor = kp_alloc(1, sizeof *monitor);
    *monitor = (kp_monitor){workspace, kp_open_listener(), .must_listen_again = true,
                            .always_polls = always_polls};
    return monitor;
}

static void free_pending(pending *p)
{
    kp_pool_free(&p->paths);
    free(p->last_kinds.items);
    *p = (pending){0};
}

void kp_close_monitor(kp_monitor *monitor)
{
    kp_close_listener(monitor->listener);
    kp_free_interests(&monitor->interests);
    kp_pool_free(&monitor->links);
    free_pending(&monitor->pending);
    free(monitor);
}

const char *kp_why_polling(const kp_monitor *monitor)
{
    return monitor->always_polls ? "--poll asks for it" : monitor->fault;
}

void kp_wake_monitor(kp_monitor *monitor)
{
    kp_wake_listener(monitor->listener);
}

static void keep_if_link(kp_pool *links, const char *path)
{
    if (kp_is_link(path))
        kp_pool_add(links, path, strlen(path));
}

/* Only a source with a new stamp can have become a link. */
static void find_links(kp_monitor *monitor)
{
    const kp_workspace *workspace = monitor->workspace;
    kp_pool links = {0};
    KP_EACH (path, &monitor->links.strings)
        keep_if_link(&links, *path);
    KP_EACH (source, &workspace->sources.files)
        if (source->name && source->version > monitor->links_checked)
            keep_if_link(&links, source->path);
    monitor->links_checked = workspace->sources.last_version;
    kp_arena scratch = {0};
    for (size_t i = 0; workspace->loaded && i < workspace->loaded->folders.count; i++) {
        const kp_asset_folder *folder = &workspace->loaded->folders.items[i];
        KP_EACH (name, &workspace->sources.dangling)
            if (kp_starts_with(*name, folder->at))
                keep_if_link(&links,
                             kp_path_join(&scratch, folder->dir, *name + strlen(folder->at)));
    }
    kp_arena_free(&scratch);
    kp_pool_free(&monitor->links);
    monitor->links = links;
}

/* Returns whether something may have changed before it was listened to. */
static bool listen_again(kp_monitor *monitor, const kp_other_files *others)
{
    find_links(monitor);
    kp_free_interests(&monitor->interests);
    monitor->interests = kp_find_interests(monitor->workspace, &monitor->links.strings, others);
    monitor->must_listen_again = false;
    if (monitor->always_polls)
        return false;
    kp_listening result = kp_listen_to(monitor->listener, &monitor->interests.folders);
    monitor->fault = result.fault;
    return result.has_new;
}

bool kp_follow_workspace(kp_monitor *monitor, const kp_other_files *others, kp_diag *diag)
{
    kp_workspace *workspace = monitor->workspace;
    kp_diag said = {0};
    bool ok = false;
    for (bool has_new = true; has_new;) {
        bool is_listed = workspace->stages[KP_STAGE_SOURCES].is_made;
        kp_diag_free(&said);
        ok = kp_refresh(workspace, KP_STAGE_SOURCES, &said);
        kp_digest digest = kp_digest_interests(workspace, others);
        has_new = (monitor->must_listen_again || !is_listed ||
                   !kp_same_digest(digest, monitor->interests_digest)) &&
                  listen_again(monitor, others);
        monitor->interests_digest = digest;
        if (has_new) {
            kp_end_workspace_request(workspace);
            kp_note_new_listing(workspace);
        }
    }
    /* Lua that fails does not say which files it would have read. */
    if (kp_why_polling(monitor) || !workspace->loaded)
        kp_begin_polling(&monitor->poller, workspace, &monitor->interests);
    kp_diag_merge(diag, &said);
    return ok;
}

static void take_event(void *context, kp_event_kind kind, const char *path)
{
    kp_monitor *monitor = context;
    pending *p = &monitor->pending;
    bool is_inside = false;
    unsigned kinds =
        path ? kp_interest_in(&monitor->interests, path, kind == KP_FOLDER_CHANGED, &is_inside)
             : KP_OF_ASSETS | KP_OF_PROJECT | KP_OF_LINK | KP_OF_CODE;
    /* Publishing makes the lock and its folders, and touches it, also in an asset folder. */
    bool is_lock = path && kp_ends_with_folded(path, KP_PACK_LOCK_SUFFIX);
    if (kinds & KP_OF_LOCK && !is_lock && kp_look(monitor->interests.lock, NULL) == KP_FILE)
        kinds &= ~(unsigned)KP_OF_LOCK;
    if (!kinds || (is_lock && kind != KP_FILE_GONE))
        return;
    p->kinds |= kinds;
    p->events++;
    bool is_whole_folder = !path || kind == KP_FOLDER_CHANGED;
    p->lists_again |=
        !path || p->paths.strings.count == MOST_PATHS || (kinds & KP_OF_ASSETS && !is_inside);
    monitor->must_listen_again |=
        is_whole_folder || !is_inside || (kind == KP_FILE_CHANGED && kp_is_link(path));
    if (!path || p->paths.strings.count == MOST_PATHS)
        return;
    uint32_t number = kp_pool_add(&p->paths, path, strlen(path));
    bool is_first = number == p->last_kinds.count;
    if (is_first)
        KP_PUSH(&p->last_kinds, KP_FILE_CHANGED);
    uint32_t *last = &p->last_kinds.items[number];
    p->writing -= *last == KP_FILE_WRITING;
    p->gone -= *last == KP_FILE_GONE;
    /* An editor's temporary file has just been written when it goes, and will not be back. */
    *last = kind == KP_FILE_GONE && !is_first ? KP_FILE_CHANGED : kind;
    p->writing += *last == KP_FILE_WRITING;
    p->gone += *last == KP_FILE_GONE;
}

static int pause_needed(const pending *p)
{
    if (p->writing)
        return WHILE_WRITING;
    if (p->lists_again || p->paths.strings.count > BURST ||
        p->kinds & (KP_OF_LINK | KP_OF_CODE | KP_OF_LOCK))
        return AFTER_A_BURST;
    return p->gone ? AFTER_A_REMOVAL : AFTER_A_SAVE;
}

static int milliseconds_until(double time)
{
    double left = time - kp_seconds();
    return left > 0 ? (int)(left * 1000) + 1 : 0;
}

/* Events that are of no interest do not prolong it. False if it was woken. */
static bool wait_for_pause(kp_monitor *monitor)
{
    const pending *p = &monitor->pending;
    double last = kp_seconds(), latest = last + LONGEST_WAIT / 1000.0;
    for (int wait; (wait = milliseconds_until(last + pause_needed(p) / 1000.0)) && last < latest;) {
        size_t events = p->events;
        if (!kp_take_events(monitor->listener, wait, take_event, monitor))
            return false;
        last = p->events > events ? kp_seconds() : last;
    }
    return true;
}

static unsigned tell_workspace(kp_monitor *monitor)
{
    pending *p = &monitor->pending;
    unsigned kinds = p->kinds;
    if (p->lists_again)
        kp_note_new_listing(monitor->workspace);
    else if (kinds)
        kp_note_changes(monitor->workspace, &p->paths.strings);
    free_pending(p);
    return kinds;
}

unsigned kp_wait_for_changes(kp_monitor *monitor, int milliseconds)
{
    double end = kp_seconds() + milliseconds / 1000.0;
    for (;;) {
        bool polls = kp_why_polling(monitor) || !monitor->workspace->loaded;
        int wait = milliseconds < 0 ? -1 : milliseconds_until(end);
        int until_poll = milliseconds_until(monitor->poller.next_time);
        wait = polls && (wait < 0 || until_poll < wait) ? until_poll : wait;
        bool is_woken = !kp_take_events(monitor->listener, wait, take_event, monitor) ||
                        (monitor->pending.kinds && !wait_for_pause(monitor));
        unsigned kinds = tell_workspace(monitor);
        if (!kinds && polls && !is_woken && !milliseconds_until(monitor->poller.next_time))
            kinds = kp_poll(&monitor->poller, monitor->workspace, &monitor->interests);
        if (kinds || is_woken || (milliseconds >= 0 && !milliseconds_until(end)))
            return kinds;
    }
}
