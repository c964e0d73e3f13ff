/* The system's notices of changes in folders. */
#pragma once

#include "base/table.h"

typedef struct kp_listener kp_listener;

typedef enum kp_event_kind {
    KP_FILE_WRITING, /* a program has it open, and has not finished */
    KP_FILE_CHANGED,
    KP_FILE_GONE,
    KP_FOLDER_CHANGED, /* it has come, gone or moved */
    KP_EVENTS_LOST     /* with no path: anything may have changed */
} kp_event_kind;

/* Never NULL. Where the system gives no events, no folder can be listened to. */
kp_listener *kp_open_listener(void);
void kp_close_listener(kp_listener *listener);

typedef struct kp_listening {
    bool has_new;      /* a folder was not listened to before, so what is in it may have changed */
    const char *fault; /* why some folder gives no events, as a clause; else NULL */
} kp_listening;

/* Listens to exactly these folders from now on, and not to those below them. */
kp_listening kp_listen_to(kp_listener *listener, const kp_strings *paths);

/* `path` starts with a folder as it was given, and is valid during the call. */
typedef void kp_event_taker(void *context, kp_event_kind kind, const char *path);

/* Waits for up to that long, or with no limit if it is negative, and hands over all the events that
 * there are, which may be none. Returns false if it was woken. */
bool kp_take_events(kp_listener *listener, int milliseconds, kp_event_taker *take, void *context);

/* Ends the wait that is going on, or else the next. Any thread may call it. */
void kp_wake_listener(kp_listener *listener);

/* What a symbolic link leads to, joined to its folder. NULL if it is none. */
const char *kp_link_target(kp_arena *arena, const char *path);
