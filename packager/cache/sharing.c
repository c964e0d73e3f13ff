/* Keeps two processes from doing the same work, with one byte of the lock file for each subject. */
#include "packager/cache/store.h"

static bool advise(kp_diag *diag)
{
    return kp_cure(diag, "make the cache writable, or name another folder in " KP_CACHE_VARIABLE);
}

bool kp_open_cache_lock(kp_cache *cache, kp_diag *diag)
{
    if (cache->has_lock_file)
        return true;
    if (!kp_make_folders(cache->folder, diag) ||
        !kp_open_lock_file(&cache->lock, cache->lock_path, diag))
        return advise(diag);
    cache->has_lock_file = true;
    kp_read_folder(cache);
    kp_remove_rubbish(cache);
    return true;
}

void kp_close_cache_lock(kp_cache *cache)
{
    if (cache->has_lock_file)
        kp_release_lock(&cache->lock);
    cache->has_lock_file = false;
    free(cache->held.items);
    cache->held = (kp_guids){0};
}

static uint64_t *find_held(const kp_cache *cache, uint64_t byte)
{
    KP_EACH (held, &cache->held)
        if (*held == byte)
            return held;
    return NULL;
}

static bool try_byte(kp_cache *cache, uint64_t byte, bool *is_taken, kp_diag *diag)
{
    kp_enter(cache->mutex);
    *is_taken = cache->is_read_only;
    bool ok = cache->is_read_only ||
              (kp_open_cache_lock(cache, diag) &&
               (kp_try_lock_byte(&cache->lock, byte, is_taken, diag) || advise(diag)));
    if (*is_taken) {
        KP_PUSH(&cache->held, byte);
        kp_read_published(cache);
    }
    kp_leave(cache->mutex);
    return ok;
}

/* It polls, because a wait inside the system could not be cancelled. */
bool kp_wait_for_byte(kp_cache *cache, uint64_t byte, kp_diag *diag)
{
    bool is_taken;
    for (unsigned tries = 0; try_byte(cache, byte, &is_taken, diag); tries++) {
        if (is_taken)
            return true;
        if (!kp_check_not_cancelled(cache->progress, diag))
            return false;
        if (kp_pause_for_lock(tries) && cache->before_waiting &&
            !atomic_exchange(&cache->has_said_waiting, true))
            cache->before_waiting();
    }
    return false;
}

static uint64_t byte_of(uint64_t subject)
{
    return KP_FIRST_SUBJECT_BYTE + subject % (KP_FIRST_SUBJECT_BYTE - 1);
}

bool kp_begin_work(kp_cache *cache, uint64_t subject, kp_diag *diag)
{
    return kp_wait_for_byte(cache, byte_of(subject), diag);
}

bool kp_try_begin_work(kp_cache *cache, uint64_t subject, bool *has_begun, kp_diag *diag)
{
    return try_byte(cache, byte_of(subject), has_begun, diag);
}

bool kp_end_work(kp_cache *cache, uint64_t subject, kp_diag *diag)
{
    uint64_t byte = byte_of(subject);
    kp_enter(cache->mutex);
    bool ok = kp_publish_notes(cache, diag);
    uint64_t *held = find_held(cache, byte);
    if (held)
        *held = cache->held.items[--cache->held.count];
    if (cache->has_lock_file && !find_held(cache, byte))
        kp_unlock_byte(&cache->lock, byte);
    kp_leave(cache->mutex);
    return ok;
}

void kp_cache_watch_cancel(kp_cache *cache, kp_progress progress)
{
    cache->progress = progress;
}
