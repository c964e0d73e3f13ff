#include "packager/action/receipt.h"

#include "base/clock.h"
#include "base/text.h"
#include "packager/action/content.h"
#include "packager/action/state.h"
#include "packager/formats/bytes.h"

enum { NOTE_STAMP = 0, NOTE_DIGEST = 8, NOTE_SIZE = 24 };

static bool settles(kp_stamp stamp)
{
    return kp_is_settled(stamp, kp_wait_past(stamp.changed));
}

bool kp_seal_files(kp_digest *seal, const kp_strings *paths)
{
    KP_EACH (path, paths) {
        kp_stamp stamp;
        if (kp_equal(*path, "-") || kp_look(*path, &stamp) != KP_FILE || !settles(stamp))
            return false;
        KP_DIGEST_VALUE(seal, stamp);
        kp_digest_add_string(seal, *path);
    }
    return true;
}

/* Without a receipt, the next run only has more to do. */
void kp_leave_receipt(kp_runner *runner, const char *topic, const char *path, kp_stamp stamp,
                      kp_digest digest)
{
    unsigned char note[NOTE_SIZE];
    kp_store64(note + NOTE_STAMP, kp_hash_stamp(runner, path, stamp));
    kp_store_digest(note + NOTE_DIGEST, digest);
    kp_cache_entry entry = {kp_checkout_key(runner, topic, path), note, sizeof note};
    kp_diag ignored = {0};
    if (settles(stamp))
        kp_cache_add(kp_cache_of(runner), &entry, 1, &ignored);
    kp_diag_free(&ignored);
}

bool kp_find_receipt(kp_runner *runner, const char *topic, const char *path, kp_stamp *stamp,
                     kp_digest *digest)
{
    kp_cache *cache = kp_cache_of(runner);
    uint32_t item = kp_cache_find(cache, kp_checkout_key(runner, topic, path));
    kp_cached cached = item == KP_NONE ? (kp_cached){0} : kp_cache_at(cache, item);
    if (cached.note_size != NOTE_SIZE || kp_look(path, stamp) != KP_FILE ||
        kea_load64(cached.note + NOTE_STAMP) != kp_hash_stamp(runner, path, *stamp))
        return false;
    *digest = kp_load_digest(cached.note + NOTE_DIGEST);
    return true;
}

kp_cached kp_swap_note(kp_runner *runner, const char *topic, const char *name, const void *note,
                       size_t size)
{
    kp_cache *cache = kp_cache_of(runner);
    kp_cache_entry entry = {kp_checkout_key(runner, topic, name), note, size};
    kp_digest_add_string(&entry.key, "note");
    uint32_t old = kp_cache_find(cache, entry.key);
    kp_diag ignored = {0};
    kp_cache_add(cache, &entry, 1, &ignored);
    kp_diag_free(&ignored);
    return old == KP_NONE ? (kp_cached){0} : kp_cache_at(cache, old);
}

bool kp_content_at(kp_runner *runner, const char *path, kp_digest *content, kp_diag *diag)
{
    kp_stamp stamp = {0};
    if (kp_find_receipt(runner, "content", path, &stamp, content))
        return true;
    bool is_settled = kp_look(path, &stamp) == KP_FILE && settles(stamp);
    if (!kp_digest_file(path, stamp, runner->options.progress, content, diag))
        return false;
    if (is_settled)
        kp_leave_receipt(runner, "content", path, stamp, *content);
    return true;
}
