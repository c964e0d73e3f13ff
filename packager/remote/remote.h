/* A team's cache: objects on an HTTP or S3 server. Any thread may call these, and each call waits
 * for its own requests, so KP_REMOTE_CONNECTIONS threads keep the server busy.
 *
 * No fault of the server is an error here. A call only returns false, and once the server is given
 * up, does so at once. */
#pragma once

#include "base/buffer.h"
#include "base/hash.h"
#include "base/progress.h"
#include "base/sha256.h"

#define KP_REMOTE_VARIABLE "KEAPACK_REMOTE"

enum { KP_REMOTE_CONNECTIONS = 16, KP_LARGEST_NOTE = 1 << 20 };

typedef struct kp_remote kp_remote;

typedef struct kp_remote_settings {
    const char *address; /* for messages: it holds no credentials */
    bool is_read_only;
    const struct kp_remote_server *server;
} kp_remote_settings;

/* From the environment. `*settings` is NULL if no cache is set. A malformed address is an error. */
bool kp_read_remote_settings(kp_arena *arena, const kp_remote_settings **settings, kp_diag *diag);

/* Connects to nothing, and loads no library, until the first request. `settings` must outlive it.
 * Cancelling `progress` ends the calls that are under way. Closing takes NULL too. */
kp_remote *kp_open_remote(const kp_remote_settings *settings, kp_progress progress);
void kp_close_remote(kp_remote *remote);

/* False once the server is given up. The second is also false if it is not to be written. */
bool kp_can_read_remote(kp_remote *remote);
bool kp_can_write_remote(kp_remote *remote);

/* An object under cas/, by the SHA-256 of its bytes. One of size 0 needs no request. */
typedef struct kp_object {
    kp_sha256 digest;
    uint64_t size;
} kp_object;

/* Bytes to send, which may be read more than once and need not be in memory. */
typedef struct kp_object_bytes {
    uint64_t size;
    bool (*read)(void *context, uint64_t offset, void *bytes, size_t size);
    void *context;
} kp_object_bytes;

/* Sends nothing if the server has it, unless a fetch found that copy damaged. */
bool kp_put_object(kp_remote *remote, kp_object_bytes bytes, kp_object *object);

/* `take` gets the bytes in parts, in order, and at most `object.size` of them. They may be used
 * only if the call then returns true. */
typedef bool kp_object_taker(void *context, const void *bytes, size_t size);
bool kp_get_object(kp_remote *remote, kp_object object, kp_object_taker *take, void *context);

/* Empties a damaged object, so that whoever has its bytes sends them again. kp_put_object() judges
 * the server's copy only by its size. */
void kp_empty_object(kp_remote *remote, kp_object object);

/* The same two, for bytes in memory. A fetch appends to `out`, or fails and leaves it as it was. */
bool kp_put_object_from(kp_remote *remote, const void *bytes, size_t size, kp_object *object);
bool kp_get_object_into(kp_remote *remote, kp_object object, kp_buffer *out);

/* An entry under ac/: a note of up to KP_LARGEST_NOTE bytes, and perhaps an object that was put
 * before it. It holds its own key and a checksum, so that no other bytes pass for it. A later entry
 * replaces an earlier one.
 *
 * Either `object` may be NULL. A fetch appends to `note`, and gives a size of 0 for no object. */
bool kp_put_entry(kp_remote *remote, kp_digest key, const void *note, size_t size,
                  const kp_object *object);
bool kp_get_entry(kp_remote *remote, kp_digest key, kp_buffer *note, kp_object *object);

/* The first three count entries. One whose object cannot be fetched turns from a hit to a miss. */
typedef struct kp_remote_traffic {
    uint64_t hits, misses, stored, bytes_fetched, bytes_sent;
} kp_remote_traffic;

/* If the server was given up or cannot be written, adds an error that says why, and fails. This is
 * for work that cannot do without it. */
bool kp_check_remote(kp_remote *remote, kp_diag *diag);

/* Call it when a request of the user ends, with no call under way. Returns the traffic since the
 * last time, and adds at most one warning. A server that was given up is tried again by the first
 * request that starts a minute later, so that a command which makes several waits only once. */
kp_remote_traffic kp_end_remote_request(kp_remote *remote, kp_diag *diag);

/* Forgets the server's faults, so that the next call tries it. */
void kp_retry_remote(kp_remote *remote);
