/* Notices that a pack's files have changed, and moves the pack on to what they now hold. */
#include "kea_private.h"

#include <string.h>

/* keapack changes the one file that every refresh looks at. Other programs may not. */
enum { KEA_THOROUGH_EVERY = 16 };

/* Volumes and parts are listed by their owner, which changes whenever they do. */
static int kea_has_new_stamp(const kea_pack *pack, int is_thorough)
{
    const kea_pack *file;
    int has_log = pack->watch.log_stamp != 0;
    if (pack->path && (has_log || is_thorough) &&
        kea_stamp_file(pack, kea_log_path(pack)) != pack->watch.log_stamp)
        return 1;
    for (file = pack; file; file = file->next)
        if (file->path && (is_thorough || (file == pack ? !has_log : !file->owner)) &&
            kea_stamp_file(pack, file->path) != file->stamp)
            return 1;
    return 0;
}

/* Whether the file on the disk is still this one. Its header stands for all of it. */
static kea_status kea_check_unchanged(const kea_pack *file, int *is_rebuilt)
{
    kea_pack *now;
    kea_status status = kea_load_path(file->path, &file->options, &now);
    if (status != KEA_OK || memcmp(now->bytes, file->bytes, KEA_HEADER_SIZE) != 0)
        *is_rebuilt = 1;
    kea_close(now);
    return status == KEA_OUT_OF_MEMORY ? status : KEA_OK;
}

/* KEA_NOT_FOUND while a pack is absent, as it is between cleaning and building. */
static kea_status kea_restamp(kea_pack *pack)
{
    kea_pack *file;
    int is_absent = 0;
    for (file = pack; file; file = file->next) {
        uint64_t stamp = file->path ? kea_stamp_file(pack, file->path) : 0;
        if (stamp != file->stamp && !pack->watch.is_rebuilt &&
            kea_check_unchanged(file, &pack->watch.is_rebuilt) != KEA_OK)
            return KEA_OUT_OF_MEMORY;
        file->stamp = stamp;
        is_absent |= file->path && !file->owner && !stamp;
    }
    return is_absent ? KEA_NOT_FOUND : KEA_OK;
}

static size_t kea_compare(const kea_pack *before, const kea_pack *after, int is_rebuilt,
                          int only_holes, uint64_t *out)
{
    return only_holes ? kea_compare_holes(before, after, out)
                      : kea_compare_assets(before, after, is_rebuilt, out);
}

/* A refresh that reports nothing must void nothing. So where files are to be let go and only the
 * holes differ, those count as its changes. */
static kea_status kea_note_changes(kea_watch *watch, const kea_pack *before, const kea_pack *after,
                                   int drops_files)
{
    size_t count = kea_compare(before, after, watch->is_rebuilt, 0, NULL);
    int only_holes = count == 0 && drops_files;
    if (only_holes)
        count = kea_compare(before, after, watch->is_rebuilt, 1, NULL);
    if (count == 0)
        return KEA_OK;
    watch->changes = (uint64_t *)kea_allocate_large(after, (uint64_t)count * sizeof(uint64_t));
    if (!watch->changes)
        return KEA_OUT_OF_MEMORY;
    watch->change_count = kea_compare(before, after, watch->is_rebuilt, only_holes, watch->changes);
    return KEA_OK;
}

static kea_status kea_take_in_updates(kea_pack *pack, const kea_pack *log)
{
    kea_pack before = *pack;
    kea_overlay *overlay = NULL;
    kea_status status = log ? kea_read_updates(pack, log, &overlay) : KEA_OK;
    int extends = before.overlay && overlay && overlay->first_owned > 0;
    int drops_files = before.overlay && !extends;
    if (status != KEA_OK)
        return status;
    pack->overlay = overlay;
    status = kea_note_changes(&pack->watch, &before, pack, drops_files);
    if (status != KEA_OK || (drops_files && pack->watch.change_count == 0)) {
        kea_free_overlay(pack, overlay);
        pack->overlay = before.overlay;
        return status;
    }
    if (extends) {
        before.overlay->first_owned = before.overlay->file_count;
        overlay->first_owned = 0;
    }
    kea_free_overlay(pack, before.overlay);
    return KEA_OK;
}

/* Where a new pack holds the same as the old one, it is taken in with the next change. */
static kea_status kea_take_in_rebuilt(kea_pack *pack, const kea_pack *log)
{
    kea_pack old;
    kea_overlay *overlay = NULL;
    kea_status status = kea_reopen(pack, &old);
    if (status == KEA_OK && log)
        status = kea_read_updates(pack, log, &overlay);
    pack->overlay = overlay;
    if (status == KEA_OK)
        status = kea_note_changes(&old.watch, &old, pack, 1);
    if (old.watch.change_count == 0) {
        kea_keep_old_files(pack, &old);
        return status;
    }
    kea_keep_new_files(pack, &old);
    pack->watch.is_rebuilt = 0;
    pack->watch.is_current = 0; /* the new files have no stamps yet */
    return KEA_OK;
}

/* The updates are opened first. A pack is replaced before they are, so they are never newer than
 * the pack that is found next. */
static kea_status kea_catch_up(kea_pack *pack)
{
    kea_pack *log = NULL;
    kea_status status = KEA_OK;
    int has_moved_on;
    pack->watch.log_stamp = pack->path ? kea_stamp_file(pack, kea_log_path(pack)) : 0;
    if (pack->watch.log_stamp && (status = kea_new_pack(&pack->options, &log)) == KEA_OK)
        status = kea_attach_file(log, kea_log_path(pack));
    has_moved_on =
        status == KEA_IO_ERROR && kea_stamp_file(pack, kea_log_path(pack)) != pack->watch.log_stamp;
    if (status == KEA_OK)
        status = kea_restamp(pack);
    if (status == KEA_OK) {
        status = pack->watch.is_rebuilt ? kea_take_in_rebuilt(pack, log)
                                        : kea_take_in_updates(pack, log);
        has_moved_on = status == KEA_IO_ERROR && kea_has_new_stamp(pack, 1);
    }
    kea_close(log);
    /* A file that went before it could be opened is no fault. The next call looks again. */
    if (has_moved_on)
        pack->watch.is_current = 0;
    return status == KEA_NOT_FOUND || has_moved_on ? KEA_OK : status;
}

kea_status kea_refresh(kea_pack *pack, size_t *changed)
{
    kea_watch *watch = &pack->watch;
    kea_status status = KEA_OK;
    kea_release(pack, watch->changes);
    watch->changes = NULL;
    watch->change_count = 0;
    if (!watch->is_current || kea_has_new_stamp(pack, ++watch->calls % KEA_THOROUGH_EVERY == 0)) {
        watch->is_current = 1;
        status = kea_catch_up(pack);
    }
    /* These two may pass without any file changing. */
    if (status == KEA_OUT_OF_MEMORY || status == KEA_IO_ERROR)
        watch->is_current = 0;
    if (changed)
        *changed = watch->change_count;
    return status;
}
