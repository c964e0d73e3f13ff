#include "packager/action/sender.h"

#include "base/clock.h"
#include "base/text.h"
#include "packager/action/results.h"
#include "packager/action/shared.h"
#include "packager/action/state.h"

/* A server expires its objects, so a result that is still in use is offered again after a week. */
#define NANOSECONDS_TRUSTED (INT64_C(7) * 24 * 3600 * 1000000000)

typedef struct parcel {
    kp_digest key;
    uint32_t item;
    bool is_sent;
} parcel;

struct kp_sender {
    kp_runner *runner;
    kp_mutex *mutex; /* guards the rest */
    kp_condition *has_news;
    KP_ARRAY(parcel) queue;
    kp_table queued; /* by item */
    size_t started;
    kp_thread *threads[KP_REMOTE_CONNECTIONS];
    unsigned thread_count, busy;
    bool is_finishing;
};

bool kp_publish_result(kp_remote *remote, kp_digest key, const kp_buffer *note,
                       const kp_buffer *blob)
{
    kp_object object;
    return kp_put_object_from(remote, kp_buffer_text(blob), blob->size, &object) &&
           kp_put_entry(remote, key, kp_buffer_text(note), note->size, &object);
}

kp_sender *kp_new_sender(kp_runner *runner)
{
    if (!runner->remote || runner->options.remote->is_read_only)
        return NULL;
    kp_sender *sender = kp_alloc(1, sizeof *sender);
    *sender = (kp_sender){runner, kp_new_mutex(), kp_new_condition()};
    return sender;
}

void kp_free_sender(kp_sender *sender)
{
    if (!sender)
        return;
    kp_free_mutex(sender->mutex);
    kp_free_condition(sender->has_news);
    free(sender);
}

static kp_digest mark_of(const kp_runner *runner, kp_digest key)
{
    kp_digest_add_string(&key, runner->options.remote->address);
    return key;
}

void kp_note_team_has(kp_runner *runner, kp_digest key)
{
    int64_t now = kp_file_clock();
    kp_diag ignored = {0};
    if (runner->sender)
        kp_cache_add(runner->cache, &(kp_cache_entry){mark_of(runner, key), &now, sizeof now}, 1,
                     &ignored);
    kp_diag_free(&ignored);
}

static bool had_lately(kp_runner *runner, kp_digest key)
{
    uint32_t item = kp_cache_find(runner->cache, mark_of(runner, key));
    if (item == KP_NONE)
        return false;
    int64_t then;
    memcpy(&then, kp_cache_at(runner->cache, item).note, sizeof then);
    return kp_file_clock() - then < NANOSECONDS_TRUSTED;
}

static bool read_part(void *reader, uint64_t offset, void *bytes, size_t size)
{
    return kp_read_blob_part(reader, offset, bytes, size);
}

static bool send_parcel(kp_runner *runner, parcel p)
{
    kp_result result = kp_result_in(runner->cache, p.item);
    kp_blob_reader reader = {runner->cache, p.item};
    kp_object object;
    return kp_can_write_remote(runner->remote) &&
           kp_put_object(runner->remote, (kp_object_bytes){result.blob_size, read_part, &reader},
                         &object) &&
           reader.checked == result.blob_size &&
           kp_put_entry(runner->remote, p.key, result.note, result.note_size, &object);
}

/* Call it with the mutex held. */
static void send_next(kp_sender *sender)
{
    size_t at = sender->started++;
    parcel p = sender->queue.items[at];
    sender->busy++;
    kp_leave(sender->mutex);
    bool is_sent = send_parcel(sender->runner, p);
    kp_enter(sender->mutex);
    sender->busy--;
    sender->queue.items[at].is_sent = is_sent;
}

static void send_until_finished(void *context)
{
    kp_sender *sender = context;
    kp_enter(sender->mutex);
    while (sender->started < sender->queue.count || !sender->is_finishing) {
        if (sender->started < sender->queue.count)
            send_next(sender);
        else
            kp_await(sender->has_news, sender->mutex, 60);
    }
    kp_leave(sender->mutex);
}

/* Call it with the mutex held. */
static void wake_threads(kp_sender *sender)
{
    size_t wanted = sender->busy + sender->queue.count - sender->started;
    while (sender->thread_count < wanted && sender->thread_count < KP_REMOTE_CONNECTIONS) {
        kp_thread *thread = kp_start_thread(send_until_finished, sender);
        if (!thread)
            break;
        sender->threads[sender->thread_count++] = thread;
    }
    kp_notify_all(sender->has_news);
}

void kp_offer_result(kp_runner *runner, kp_digest key, uint32_t item, bool is_new)
{
    kp_sender *sender = runner->sender;
    if (!sender || !kp_is_plain_result(runner->cache, item) ||
        (!is_new && had_lately(runner, key)) || !kp_can_write_remote(runner->remote))
        return;
    kp_enter(sender->mutex);
    uint32_t at = (uint32_t)sender->queue.count;
    if (kp_table_add(&sender->queued, item, at) == at)
        KP_PUSH(&sender->queue, (parcel){key, item});
    if (!runner->options.sends_last)
        wake_threads(sender);
    kp_leave(sender->mutex);
}

void kp_finish_sending(kp_runner *runner, bool is_good)
{
    kp_sender *sender = runner->sender;
    if (!sender || !sender->queue.count)
        return;
    kp_enter(sender->mutex);
    if (runner->options.sends_last && !is_good)
        sender->queue.count = 0;
    sender->is_finishing = true;
    wake_threads(sender);
    while (sender->started < sender->queue.count) {
        kp_report_progress(runner->options.progress, "sending", sender->started - sender->busy,
                           sender->queue.count);
        send_next(sender);
    }
    kp_leave(sender->mutex);
    for (unsigned i = 0; i < sender->thread_count; i++)
        kp_join_thread(sender->threads[i]);
    /* The threads add nothing to the cache, since an action may be streaming a blob into it. */
    KP_EACH (p, &sender->queue)
        if (p->is_sent)
            kp_note_team_has(runner, p->key);
    free(sender->queue.items);
    kp_table_free(&sender->queued);
    *sender = (kp_sender){runner, sender->mutex, sender->has_news};
}
