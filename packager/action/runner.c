#include "base/identity.h"
#include "base/text.h"
#include "packager/action/sender.h"
#include "packager/action/state.h"

kp_digest kp_tools_digest(const char *const *libraries)
{
    return kp_program_identity(libraries ? libraries : (const char *const[]){NULL});
}

kp_digest kp_all_tools_digest(void)
{
    return kp_program_identity((const char *const[]){"lib", NULL});
}

kp_runner *kp_open_runner(const kp_sources *sources, const kp_runner_options *options)
{
    kp_runner *runner = kp_alloc(1, sizeof *runner);
    runner->options = *options;
    runner->options.jobs = options->jobs ? options->jobs : 1;
    runner->sources = sources;
    runner->program = kp_tools_digest(NULL);
    runner->opening = kp_new_mutex();
    runner->mutex = kp_new_mutex();
    /* One that must not wait for a cooker must not wait for a server either. */
    if (options->remote && !options->never_cooks)
        runner->remote = kp_open_remote(options->remote, options->progress);
    runner->sender = kp_new_sender(runner);
    kp_arena scratch = {0};
    const char *root = options->root ? kp_real_path(&scratch, options->root) : NULL;
    kp_digest_add_string(&runner->checkout, root ? root : "");
    kp_arena_free(&scratch);
    return runner;
}

void kp_close_runner(kp_runner *runner)
{
    if (!runner)
        return;
    runner->options.stays_open = false;
    kp_end_request(runner);
    kp_free_sender(runner->sender);
    kp_close_remote(runner->remote);
    kp_close_cache(runner->cache);
    kp_free_mutex(runner->opening);
    kp_free_mutex(runner->mutex);
    free(runner->facts.items);
    free(runner->unsaved.items);
    free(runner->held.items);
    kp_table_free(&runner->held_by_slot);
    free(runner);
}

const kp_runner_options *kp_options_of(const kp_runner *runner)
{
    return &runner->options;
}

const kp_sources *kp_sources_of(const kp_runner *runner)
{
    return runner->sources;
}

kp_cache *kp_cache_of(kp_runner *runner)
{
    if (runner->cache)
        return runner->cache;
    const kp_runner_options *options = &runner->options;
    kp_enter(runner->opening);
    if (!runner->cache) {
        kp_cache *cache =
            kp_open_cache(options->cache, !options->keeps_work, options->before_waiting);
        kp_cache_watch_cancel(cache, options->progress);
        runner->cache = cache;
    }
    kp_leave(runner->opening);
    return runner->cache;
}

kp_remote *kp_remote_of(kp_runner *runner)
{
    return runner->remote;
}

void kp_finish_sharing(kp_runner *runner, bool has_succeeded, kp_diag *warning)
{
    if (!runner->remote)
        return;
    kp_finish_sending(runner, has_succeeded);
    kp_remote_traffic seen = kp_end_remote_request(runner->remote, warning);
    runner->log.has_traffic = true;
    runner->log.traffic = (kp_traffic){runner->traffic.hits, runner->traffic.misses, seen.stored,
                                       seen.bytes_fetched, seen.bytes_sent};
    runner->traffic = (kp_traffic){0};
    if (runner->options.cache)
        kp_add_traffic(runner->options.cache, runner->log.traffic);
}

const kp_work_log *kp_work_of(const kp_runner *runner)
{
    return &runner->log;
}

kp_digest kp_checkout_key(const kp_runner *runner, const char *topic, const char *name)
{
    kp_digest key = runner->checkout;
    kp_digest_add_string(&key, topic);
    kp_digest_add_string(&key, name);
    return key;
}

uint64_t kp_hash_stamp(const kp_runner *runner, const char *path, kp_stamp stamp)
{
    uint64_t fields[] = {runner->program.low, kp_hash(path, strlen(path)), stamp.size,
                         stamp.inode,         (uint64_t)stamp.modified,    (uint64_t)stamp.changed};
    return kp_hash(fields, sizeof fields) | 1;
}

void kp_hold_item(kp_runner *runner, const kp_action *action, const char *kind, kp_digest key)
{
    if (!runner->options.stays_open)
        return;
    kp_digest slot = {action->variant, action->slot};
    kp_digest_add_string(&slot, kind);
    kp_digest_add_string(&slot, action->name);
    kp_held held = {slot.low, key.low, action->source->handle, action->source->version};
    kp_enter(runner->mutex);
    uint32_t at = kp_table_add(&runner->held_by_slot, held.slot, (uint32_t)runner->held.count);
    if (at == runner->held.count)
        KP_PUSH(&runner->held, held);
    if (runner->held.items[at].key != held.key)
        kp_cache_retire(runner->cache, runner->held.items[at].key);
    runner->held.items[at] = held;
    kp_leave(runner->mutex);
}

/* Lets go of the results of sources that are gone or have changed. It waits until the list has
 * doubled, so that the cost for each request stays constant. */
static void sweep_held(kp_runner *runner)
{
    if (runner->held.count < 2 * runner->held_after_sweep + 16)
        return;
    size_t kept = 0;
    kp_table_free(&runner->held_by_slot);
    KP_EACH (held, &runner->held) {
        if (runner->sources->files.items[held->handle].version != held->version) {
            kp_cache_retire(runner->cache, held->key);
            continue;
        }
        kp_table_add(&runner->held_by_slot, held->slot, (uint32_t)kept);
        runner->held.items[kept++] = *held;
    }
    runner->held.count = runner->held_after_sweep = kept;
}

bool kp_save_work(kp_runner *runner, kp_diag *diag)
{
    if (!runner->cache)
        return true;
    kp_save_facts(runner);
    return kp_save_cache(runner->cache, diag);
}

void kp_end_request(kp_runner *runner)
{
    free(runner->log.list.items);
    kp_arena_free(&runner->log.arena);
    runner->log = (kp_work_log){0};
    if (!runner->cache)
        return;
    kp_finish_sending(runner, false);
    kp_save_facts(runner);
    if (runner->options.stays_open)
        sweep_held(runner);
    kp_diag ignored = {0};
    kp_finish_cache_request(runner->cache, runner->options.cache_limit, &ignored);
    kp_cache_watch_cancel(runner->cache, runner->options.progress);
    kp_diag_free(&ignored);
}
