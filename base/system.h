/* The calls that base/posix and base/windows each supply to the portable files of base. Nothing
 * outside base uses them. One that fails returns false or -1, and sets errno. */
#pragma once

#include "base/files.h"
#include "base/threads.h"

/* What an errno means, valid as long as the arena. */
const char *kp_error_text(kp_arena *arena, int code);

typedef struct kp_file_facts {
    kp_file_kind kind; /* KP_SPECIAL for a link that was not followed */
    kp_stamp stamp;
    uint64_t device, names;
} kp_file_facts;

bool kp_facts_of(int descriptor, kp_file_facts *facts);
bool kp_facts_at(const char *path, bool follows_link, kp_file_facts *facts);

/* For `leaf` in a folder that is open as `descriptor`. Follows links. */
bool kp_facts_in(int descriptor, const char *folder, const char *leaf, kp_file_facts *facts);

typedef enum kp_opening {
    KP_OPEN_FILE,     /* to read; a FIFO does not hang it */
    KP_OPEN_STREAM,   /* to read */
    KP_OPEN_FOLDER,   /* for kp_facts_in */
    KP_OPEN_EXISTING, /* to write */
    KP_OPEN_NEW,      /* to read and write; it must not exist */
    KP_OPEN_ANY,      /* the same, made if need be */
    KP_OPEN_NO_LINK,  /* the same, but never through a link */
    KP_OPEN_TO_LOCK   /* it must exist, and may be another user's; never through a link */
} kp_opening;

/* No child inherits these, and they keep nobody from writing, moving or removing the file. */
int kp_open_descriptor(const char *path, kp_opening opening);
int kp_open_standard_input(void);
void kp_close_descriptor(int descriptor);

/* Each returns how many bytes it moved, which may be fewer. A read gives 0 at the end. */
int64_t kp_read_some(int descriptor, void *bytes, size_t size);
int64_t kp_read_some_at(int descriptor, uint64_t offset, void *bytes, size_t size);
int64_t kp_write_some_at(int descriptor, uint64_t offset, const void *bytes, size_t size);

bool kp_set_file_size(int descriptor, uint64_t size);
bool kp_sync_file(int descriptor);
void kp_drop_cached_pages(const char *path);
bool kp_sync_folder(const char *path);

/* Appends each name but "." and "..", with its NUL. */
bool kp_list_folder(const char *path, kp_buffer *names);

bool kp_make_folder(const char *path);
bool kp_remove_folder(const char *path);

/* Lets this user remove what is in the folder, if it can. */
void kp_unprotect_folder(const char *path);

/* Removes a file or a link. A folder gives EISDIR. It allocates nothing. */
bool kp_remove_name(const char *path);

/* Unless it `replaces`, a file at `to` is an error wherever the disk can tell. */
bool kp_rename(const char *from, const char *to, bool replaces);

/* Renames the open file `from` over `to`, which other programs may have open. */
bool kp_replace_file(int descriptor, const char *from, const char *to);

/* A file with such a name is keapack's own, and may be removed once nobody has it locked. */
#define KP_TEMPORARY_START ".keapack-"
#define KP_TEMPORARY_END ".tmp"
enum { KP_TEMPORARY_DIGITS = 16 };

/* Both last until the descriptor is closed. A lock that another holds gives EAGAIN. */
bool kp_lock_file(int descriptor, bool waits);
bool kp_lock_file_byte(int descriptor, uint64_t offset);

bool kp_get_random_bytes(void *bytes, size_t size);

/* Mutexes that need no making. */
typedef enum kp_mutex_name {
    KP_LIBRARY_MUTEX,
    KP_LITTER_MUTEX,
    KP_UNFINISHED_MUTEX,
    KP_MUTEX_NAMES
} kp_mutex_name;

kp_mutex *kp_named_mutex(kp_mutex_name name);
void kp_await_notice(kp_condition *condition, kp_mutex *mutex);
void kp_notify_one(kp_condition *condition);
