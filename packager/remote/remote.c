#include "packager/remote/remote.h"

#include "base/table.h"
#include "base/threads.h"
#include "packager/remote/answers.h"
#include "packager/remote/entry.h"

#include <string.h>

enum { PART_SIZE = 256 << 10 };

struct kp_remote {
    const kp_remote_settings *settings;
    kp_progress progress;
    kp_health *health;
    kp_http_client *client;
    kp_mutex *mutex; /* guards the rest */
    kp_remote_traffic traffic;
    kp_table suspect; /* objects that could not be fetched, which are sent even if they are there */
    kp_table named;   /* objects that this request's hits name */
    bool was_denied, was_allowed;
};

kp_remote *kp_open_remote(const kp_remote_settings *settings, kp_progress progress)
{
    kp_remote *remote = kp_alloc(1, sizeof *remote);
    remote->settings = settings;
    remote->progress = progress;
    remote->health = kp_new_health(settings->address);
    remote->client = kp_new_http_client(settings->server, remote->health, progress);
    remote->mutex = kp_new_mutex();
    return remote;
}

void kp_close_remote(kp_remote *remote)
{
    if (!remote)
        return;
    kp_free_http_client(remote->client);
    kp_free_health(remote->health);
    kp_free_mutex(remote->mutex);
    kp_table_free(&remote->suspect);
    kp_table_free(&remote->named);
    free(remote);
}

bool kp_can_read_remote(kp_remote *remote)
{
    return kp_worst_trouble(remote->health) < KP_GIVEN_UP;
}

bool kp_can_write_remote(kp_remote *remote)
{
    return !remote->settings->is_read_only && kp_worst_trouble(remote->health) < KP_NOT_WRITABLE;
}

static uint64_t short_name(kp_object object)
{
    return kp_hash(object.digest.bytes, sizeof object.digest.bytes);
}

static void note_damage(kp_remote *remote, const kp_http_request *request, kp_trouble trouble)
{
    kp_sha256_text name = kp_format_sha256(request->name);
    kp_note_trouble(remote->health, trouble,
                    "a run that may write replaces it; if this goes on, check the server",
                    "sent wrong bytes for %s/%s", request->folder, name.text);
}

static bool fetch(kp_remote *remote, const kp_http_request *request)
{
    if (!kp_can_read_remote(remote))
        return false;
    kp_http_answer answer = kp_send_request(remote->client, request);
    kp_read_verdict verdict = kp_judge_read(remote->settings->server, &answer, remote->health);
    if (verdict == KP_READ_DAMAGED)
        note_damage(remote, request,
                    kp_note_failure(remote->health) ? KP_GIVEN_UP : KP_WORTH_A_WARNING);
    kp_enter(remote->mutex);
    remote->traffic.bytes_fetched += answer.taken;
    remote->was_denied |= verdict == KP_READ_DENIED;
    remote->was_allowed |= verdict == KP_READ_WHOLE;
    kp_leave(remote->mutex);
    return verdict == KP_READ_WHOLE;
}

static bool store(kp_remote *remote, const char *folder, kp_sha256 name, kp_object_bytes bytes,
                  kp_sha256 digest)
{
    if (!kp_can_write_remote(remote))
        return false;
    kp_http_request request = {folder, name, .body = &bytes, .body_digest = digest};
    kp_http_answer answer = kp_send_request(remote->client, &request);
    if (!kp_judge_write(remote->settings->server, &answer, bytes.size, remote->health))
        return false;
    kp_enter(remote->mutex);
    remote->traffic.bytes_sent += bytes.size;
    remote->was_allowed = true;
    kp_leave(remote->mutex);
    return true;
}

static bool hash_bytes(const kp_remote *remote, kp_object_bytes bytes, kp_sha256 *digest)
{
    size_t most = bytes.size < PART_SIZE ? (size_t)bytes.size : PART_SIZE;
    char *part = kp_alloc(most + 1, 1);
    kp_sha256_state *state = kp_start_sha256();
    bool ok = true;
    for (uint64_t at = 0; ok && at < bytes.size; at += most) {
        size_t size = bytes.size - at < most ? (size_t)(bytes.size - at) : most;
        ok = !kp_is_cancelled(remote->progress) && bytes.read(bytes.context, at, part, size);
        kp_add_to_sha256(state, part, size);
    }
    *digest = kp_finish_sha256(state);
    free(part);
    return ok;
}

/* A server that does not take HEAD is sent everything. */
static bool is_stored(kp_remote *remote, kp_object object)
{
    kp_enter(remote->mutex);
    bool is_suspect = kp_table_get(&remote->suspect, short_name(object)) != KP_NONE;
    kp_leave(remote->mutex);
    if (is_suspect)
        return false;
    kp_http_answer answer =
        kp_send_request(remote->client, &(kp_http_request){"cas", object.digest});
    return answer.outcome == KP_HTTP_ANSWERED && answer.status == 200 &&
           (answer.length < 0 || (uint64_t)answer.length == object.size);
}

bool kp_put_object(kp_remote *remote, kp_object_bytes bytes, kp_object *object)
{
    *object = (kp_object){.size = bytes.size};
    if (!kp_can_write_remote(remote) || !hash_bytes(remote, bytes, &object->digest))
        return false;
    if (bytes.size == 0 || is_stored(remote, *object))
        return true;
    if (!store(remote, "cas", object->digest, bytes, object->digest))
        return false;
    kp_enter(remote->mutex);
    kp_table_remove(&remote->suspect, short_name(*object));
    kp_leave(remote->mutex);
    return true;
}

typedef struct checked_taker {
    kp_object_taker *take;
    void *context;
    kp_sha256_state *digest;
    uint64_t size;
} checked_taker;

static bool take_and_hash(void *context, const void *bytes, size_t size)
{
    checked_taker *taker = context;
    kp_add_to_sha256(taker->digest, bytes, size);
    taker->size += size;
    return taker->take(taker->context, bytes, size);
}

bool kp_get_object(kp_remote *remote, kp_object object, kp_object_taker *take, void *context)
{
    if (object.size == 0)
        return true;
    checked_taker taker = {take, context, kp_start_sha256()};
    kp_http_request request = {"cas", object.digest, .take = take_and_hash, .context = &taker,
                               .limit = object.size};
    bool is_fetched = fetch(remote, &request);
    bool is_right = kp_same_sha256(kp_finish_sha256(taker.digest), object.digest);
    if (is_fetched && is_right && taker.size == object.size)
        return true;
    if (is_fetched)
        note_damage(remote, &request, KP_WORTH_A_WARNING);

    kp_enter(remote->mutex);
    kp_table_set(&remote->suspect, short_name(object), 0);
    if (kp_table_get(&remote->named, short_name(object)) != KP_NONE && remote->traffic.hits > 0) {
        remote->traffic.hits--;
        remote->traffic.misses++;
    }
    kp_leave(remote->mutex);
    return false;
}

/* The context points to a pointer to the bytes. */
static bool read_memory(void *context, uint64_t offset, void *bytes, size_t size)
{
    const void *const *start = context;
    memcpy(bytes, (const char *)*start + offset, size);
    return true;
}

static bool append_to_buffer(void *context, const void *bytes, size_t size)
{
    kp_append(context, bytes, size);
    return true;
}

bool kp_put_object_from(kp_remote *remote, const void *bytes, size_t size, kp_object *object)
{
    return kp_put_object(remote, (kp_object_bytes){size, read_memory, (void *)&bytes}, object);
}

void kp_empty_object(kp_remote *remote, kp_object object)
{
    const void *none = "";
    store(remote, "cas", object.digest, (kp_object_bytes){0, read_memory, (void *)&none},
          kp_sha256_of(none, 0));
}

bool kp_get_object_into(kp_remote *remote, kp_object object, kp_buffer *out)
{
    size_t size = out->size;
    if (kp_get_object(remote, object, append_to_buffer, out))
        return true;
    if (out->size > size)
        kp_truncate(out, size);
    return false;
}

bool kp_put_entry(kp_remote *remote, kp_digest key, const void *note, size_t size,
                  const kp_object *object)
{
    if (size > KP_LARGEST_NOTE)
        return false;
    kp_sha256 name = kp_name_remote_entry(key);
    kp_remote_entry entry = {.note = note, .note_size = size};
    if (object)
        entry.object = *object;
    kp_buffer encoded = {0};
    kp_encode_remote_entry(name, &entry, &encoded);
    const void *bytes = encoded.data;
    bool ok =
        store(remote, "ac", name, (kp_object_bytes){encoded.size, read_memory, (void *)&bytes},
              kp_sha256_of(bytes, encoded.size));
    kp_buffer_free(&encoded);
    kp_enter(remote->mutex);
    remote->traffic.stored += ok && size; /* A result has a note, and a farm's job has none. */
    kp_leave(remote->mutex);
    return ok;
}

bool kp_get_entry(kp_remote *remote, kp_digest key, kp_buffer *note, kp_object *object)
{
    kp_buffer encoded = {0};
    kp_http_request request = {"ac", kp_name_remote_entry(key), .take = append_to_buffer,
                               .context = &encoded, .limit = KP_LARGEST_ENTRY};
    kp_remote_entry entry = {0};
    bool is_fetched = fetch(remote, &request);
    bool ok =
        is_fetched && kp_decode_remote_entry(request.name, encoded.data, encoded.size, &entry);
    if (ok)
        kp_append(note, entry.note, entry.note_size);
    else if (is_fetched)
        note_damage(remote, &request, KP_WORTH_A_WARNING);
    if (ok && object)
        *object = entry.object;
    kp_buffer_free(&encoded);

    kp_enter(remote->mutex);
    remote->traffic.hits += ok;
    remote->traffic.misses += !ok;
    if (ok && entry.object.size > 0)
        kp_table_set(&remote->named, short_name(entry.object), 0);
    kp_leave(remote->mutex);
    return ok;
}

bool kp_check_remote(kp_remote *remote, kp_diag *diag)
{
    if (kp_worst_trouble(remote->health) >= KP_NOT_WRITABLE) {
        kp_fail_with_trouble(remote->health, diag);
        return false;
    }
    if (!remote->settings->is_read_only)
        return true;
    kp_fail(diag, KP_NOWHERE, "the team's cache at %s is set to be read only",
            remote->settings->address);
    return kp_cure(diag, "unset KEAPACK_REMOTE_READ_ONLY");
}

kp_remote_traffic kp_end_remote_request(kp_remote *remote, kp_diag *diag)
{
    if (remote->was_denied && !remote->was_allowed)
        kp_note_trouble(remote->health, KP_WORTH_A_WARNING,
                        "check the AWS_ keys, and allow them s3:GetObject and s3:ListBucket",
                        "denied every read");
    kp_warn_of_trouble(remote->health, diag);
    kp_remote_traffic traffic = remote->traffic;
    remote->traffic = (kp_remote_traffic){0};
    remote->was_denied = false;
    kp_table_free(&remote->named);
    remote->named = (kp_table){0};
    return traffic;
}

void kp_retry_remote(kp_remote *remote)
{
    kp_forget_trouble(remote->health);
}
