/* Reads the file of updates that lies beside a pack. Each update is copied into memory, so the file
 * is not held open and its writer may replace it on any system. */
#include "kea_private.h"

#include <string.h>

typedef struct kea_intake {
    kea_pack *pack;
    const kea_pack *log;
    const kea_overlay *kept; /* what the pack has read of this very file, or NULL */
    uint64_t series, end;
    kea_pack *first, *last; /* the new updates, joined by `next` */
    size_t file_count;
    uint64_t entry_count;
} kea_intake;

static kea_status kea_read_log(const kea_pack *log, uint64_t offset, void *out, size_t size)
{
    if (log->io.read)
        return log->io.read(log->io.context, offset, out, size);
    memcpy(out, log->bytes + (size_t)offset, size);
    return KEA_OK;
}

/* KEA_NOT_FOUND if the update that starts there is not all written. */
static kea_status kea_read_frame(const kea_pack *log, uint64_t offset, unsigned char *frame)
{
    kea_status status = kea_within(offset, KEA_FRAME_SIZE, log->size)
                            ? kea_read_log(log, offset, frame, KEA_FRAME_SIZE)
                            : KEA_NOT_FOUND;
    if (status != KEA_OK)
        return status;
    if (memcmp(frame, KEA_FRAME_MAGIC, KEA_MAGIC_SIZE) != 0 ||
        kea_load32(frame + KEA_FRAME_CHECK) != kea_crc32(frame, KEA_FRAME_CHECK) ||
        kea_load64(frame + KEA_FRAME_LENGTH) < KEA_HEADER_SIZE)
        return KEA_DAMAGED;
    return kea_within(offset + KEA_FRAME_SIZE, kea_load64(frame + KEA_FRAME_LENGTH), log->size)
               ? KEA_OK
               : KEA_NOT_FOUND;
}

static void kea_append_update(kea_intake *intake, kea_pack *file)
{
    size_t kept = intake->kept ? intake->kept->file_count : 0;
    file->number = KEA_FIRST_UPDATE + (uint32_t)(kept + intake->file_count++);
    file->spares = intake->pack->spares;
    *(intake->last ? &intake->last->next : &intake->first) = file;
    intake->last = file;
    intake->entry_count += (uint64_t)file->sections[KEA_ASSETS].count +
                           file->sections[KEA_HOLES].count + file->sections[KEA_REMOVED].count;
    intake->end += KEA_FRAME_SIZE + file->size;
}

static kea_status kea_take_update(kea_intake *intake, const unsigned char *frame)
{
    uint64_t length = kea_load64(frame + KEA_FRAME_LENGTH);
    unsigned char *bytes = (unsigned char *)kea_allocate_large(intake->pack, length);
    kea_pack *file = NULL;
    kea_status status =
        bytes ? kea_read_log(intake->log, intake->end + KEA_FRAME_SIZE, bytes, (size_t)length)
              : KEA_OUT_OF_MEMORY;
    if (status == KEA_OK &&
        (kea_load64(frame + KEA_FRAME_SERIES) != intake->series ||
         kea_load32(frame + KEA_FRAME_BODY_CHECK) != kea_crc32(bytes, (size_t)length)))
        status = KEA_DAMAGED;
    if (status == KEA_OK)
        status = kea_load_memory(bytes, (size_t)length, &intake->pack->options, &file);
    if (status != KEA_OK) {
        kea_release(intake->pack, bytes);
        return status;
    }
    file->owned = bytes;
    kea_append_update(intake, file);
    return KEA_OK;
}

/* A file that was written for another pack holds nothing for this one. */
static kea_status kea_take_updates(kea_intake *intake)
{
    const kea_overlay *old = intake->pack->overlay;
    unsigned char frame[KEA_FRAME_SIZE];
    kea_status status = kea_read_frame(intake->log, 0, frame);
    if (status != KEA_OK)
        return status == KEA_NOT_FOUND ? KEA_DAMAGED : status;
    if (memcmp(frame + KEA_FRAME_BASE, kea_fingerprint(intake->pack), KEA_DIGEST_SIZE) != 0)
        return KEA_OK;
    intake->series = kea_load64(frame + KEA_FRAME_SERIES);
    if (old && old->series == intake->series) {
        intake->kept = old;
        intake->end = old->end;
    }
    while ((status = kea_read_frame(intake->log, intake->end, frame)) == KEA_OK)
        if ((status = kea_take_update(intake, frame)) != KEA_OK)
            return status;
    return status == KEA_NOT_FOUND ? KEA_OK : status;
}

static void kea_gather_as(const kea_pack *file, kea_section_id section, uint32_t record,
                          kea_entry *entries, size_t *count)
{
    size_t i = *count;
    kea_gather(file, section, entries, count);
    while (i < *count)
        entries[i++].record = record;
}

/* By GUID, and the oldest first. `entries` has room for twice their number. */
static void kea_gather_news(const kea_intake *intake, kea_entry *entries)
{
    const kea_pack *file;
    size_t count = 0;
    for (file = intake->first; file; file = file->next) {
        kea_gather_as(file, KEA_REMOVED, KEA_ABSENT, entries, &count);
        kea_gather_as(file, KEA_HOLES, KEA_HOLE, entries, &count);
        kea_gather(file, KEA_ASSETS, entries, &count);
    }
    kea_sort(entries, count, entries + count);
}

static void kea_push_entry(kea_overlay *overlay, kea_entry entry, kea_shift shift)
{
    if (overlay->count > 0 && overlay->entries[overlay->count - 1].guid == entry.guid)
        overlay->count--;
    overlay->entries[overlay->count] = entry;
    overlay->shifts[overlay->count++] = shift;
}

static void kea_merge_entries(kea_overlay *overlay, const kea_intake *intake, const kea_entry *news)
{
    const kea_overlay *kept = intake->kept;
    size_t old = 0, old_count = kept ? kept->count : 0, i;
    for (i = 0; i < intake->entry_count; i++) {
        for (; old < old_count && kept->entries[old].guid <= news[i].guid; old++)
            kea_push_entry(overlay, kept->entries[old], kept->shifts[old]);
        kea_push_entry(overlay, news[i], kea_place_entry(intake->pack, news[i]));
    }
    for (; old < old_count; old++)
        kea_push_entry(overlay, kept->entries[old], kept->shifts[old]);
}

/* The arrays follow it, the most aligned first. */
static kea_overlay *kea_new_overlay(const kea_intake *intake)
{
    size_t start = (size_t)kea_align(sizeof(kea_overlay), sizeof(uint64_t));
    uint64_t entries = intake->entry_count + (intake->kept ? intake->kept->count : 0);
    uint64_t files = intake->file_count + (intake->kept ? intake->kept->file_count : 0);
    kea_overlay *overlay = (kea_overlay *)kea_allocate_large(
        intake->pack,
        start + entries * (sizeof(kea_entry) + sizeof(kea_shift)) + files * sizeof(void *));
    if (!overlay)
        return NULL;
    memset(overlay, 0, sizeof *overlay);
    overlay->entries = (kea_entry *)(void *)((char *)overlay + start);
    overlay->files = (kea_pack **)(void *)(overlay->entries + entries);
    overlay->shifts = (kea_shift *)(void *)(overlay->files + files);
    overlay->series = intake->series;
    overlay->end = intake->end;
    return overlay;
}

/* The overlay takes the new files, which are then no longer joined. */
static void kea_list_files(kea_overlay *overlay, kea_intake *intake)
{
    for (; intake->kept && overlay->file_count < intake->kept->file_count; overlay->file_count++)
        overlay->files[overlay->file_count] = intake->kept->files[overlay->file_count];
    overlay->first_owned = overlay->file_count;
    while (intake->first) {
        kea_pack *file = intake->first;
        intake->first = file->next;
        file->next = NULL;
        overlay->files[overlay->file_count++] = file;
    }
}

static kea_status kea_build_overlay(kea_intake *intake, kea_overlay **out)
{
    kea_entry *news =
        (kea_entry *)kea_allocate_large(intake->pack, (2 * intake->entry_count + 1) * sizeof *news);
    kea_overlay *overlay = news ? kea_new_overlay(intake) : NULL;
    if (overlay) {
        kea_gather_news(intake, news);
        kea_merge_entries(overlay, intake, news);
        kea_list_files(overlay, intake);
        kea_number_overlay(intake->pack, overlay);
    }
    kea_release(intake->pack, news);
    *out = overlay;
    return overlay ? KEA_OK : KEA_OUT_OF_MEMORY;
}

kea_status kea_read_updates(kea_pack *pack, const kea_pack *log, kea_overlay **out)
{
    kea_intake intake;
    kea_status status;
    memset(&intake, 0, sizeof intake);
    intake.pack = pack;
    intake.log = log;
    *out = NULL;
    status = kea_take_updates(&intake);
    if (status == KEA_OK && (intake.first || intake.kept))
        status = kea_build_overlay(&intake, out);
    kea_close(intake.first);
    return status;
}
