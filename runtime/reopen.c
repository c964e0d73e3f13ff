/* Opens a pack again under the same handle, with all that was mounted on it. The old state stays
 * whole until the caller has chosen between the two. */
#include "kea_private.h"

#include <string.h>

/* A file that has no path cannot have changed, so both states use its bytes. */
static void kea_borrow(kea_pack *file, const kea_pack *old)
{
    kea_start_file(file, &old->options);
    memcpy(file, old, offsetof(kea_pack, stack));
    file->is_borrowed = 1;
}

static kea_status kea_mount_borrowed(kea_pack *pack, const kea_pack *old)
{
    kea_pack *file = (kea_pack *)kea_allocate(pack, sizeof *file);
    if (!file)
        return KEA_OUT_OF_MEMORY;
    kea_borrow(file, old);
    return kea_finish_mount(pack, file, NULL);
}

/* A part has no file while it has no assets. The game still wants it when it has some again. */
static kea_status kea_mount_part(kea_pack *pack, const char *path)
{
    kea_pack *absent;
    kea_status status;
    if (kea_stamp_file(pack, path) != 0)
        return kea_mount(pack, path);
    status = kea_new_pack(&pack->options, &absent);
    if (status != KEA_OK)
        return status;
    absent->next = pack->absent_parts;
    pack->absent_parts = absent;
    return kea_keep_path(absent, path);
}

static kea_status kea_mount_again(kea_pack *pack, const kea_pack *old)
{
    if (!old->path)
        return kea_mount_borrowed(pack, old);
    if (kea_kind(old) == KEA_PACK_PART)
        return kea_mount_part(pack, old->path);
    /* A volume comes with its owner, if that has a path. */
    return old->owner && old->owner->path ? KEA_OK : kea_mount(pack, old->path);
}

kea_status kea_reopen(kea_pack *pack, kea_pack *old)
{
    kea_pack *file;
    kea_status status = KEA_OK;
    *old = *pack;
    if (old->stack)
        old->stack->files[0] = old;
    for (file = old; file; file = file->next)
        if (file->head == pack)
            file->head = old;
    if (old->path) {
        kea_start_file(pack, &old->options);
        status = kea_load_path_into(pack, old->path);
    } else {
        kea_borrow(pack, old);
    }
    if (status == KEA_OK)
        status = kea_complete_open(pack, old->path);
    if (status == KEA_OK && !pack->io.read)
        status = kea_check_index(pack);
    for (file = old->next; status == KEA_OK && file; file = file->next)
        status = kea_mount_again(pack, file);
    for (file = old->absent_parts; status == KEA_OK && file; file = file->next)
        status = kea_mount_part(pack, file->path);
    return status;
}

void kea_keep_old_files(kea_pack *pack, kea_pack *old)
{
    kea_pack *file;
    kea_empty(pack);
    *pack = *old;
    if (pack->stack)
        pack->stack->files[0] = pack;
    for (file = pack; file; file = file->next)
        if (file->head == old)
            file->head = pack;
}

void kea_keep_new_files(kea_pack *pack, kea_pack *old)
{
    kea_pack *file, *lender;
    pack->watch = old->watch;
    old->watch.changes = NULL;
    for (file = pack; file; file = file->next)
        for (lender = old; file->is_borrowed && lender; lender = lender->next)
            if (lender->bytes == file->bytes) {
                lender->is_borrowed = 1;
                file->is_borrowed = 0;
            }
    kea_empty(old);
}
