/* Look-ups in a pack that has updates. These lie over its files as a short sorted list, so taking
 * one in costs nothing for each asset that stays. */
#include "kea_private.h"

#include <string.h>

static size_t kea_lower_count(const kea_pack *pack)
{
    return pack->stack ? pack->stack->asset_count : pack->sections[KEA_ASSETS].count;
}

/* The index that the GUID has below the updates, or would have. Returns whether it is there. */
static int kea_seek_lower(const kea_pack *pack, uint64_t guid, size_t *index)
{
    const kea_stack *stack = pack->stack;
    if (!stack)
        return kea_seek_item(pack, KEA_ASSETS, guid, index);
    *index = kea_seek(stack->assets, 0, stack->asset_count, guid);
    return *index < stack->asset_count && stack->assets[*index].guid == guid;
}

static int kea_is_removed_by_patch(const kea_pack *pack, uint64_t guid)
{
    const kea_pack *file;
    size_t at;
    for (file = pack->next; file; file = file->next)
        if (kea_kind(file) == KEA_PACK_PATCH && kea_seek_item(file, KEA_REMOVED, guid, &at))
            return 1;
    return 0;
}

/* An update ranks with the first file, so it yields to what is mounted on that. */
kea_shift kea_place_entry(const kea_pack *pack, kea_entry entry)
{
    kea_shift shift = {0, 0, 0, 0};
    size_t lower;
    int is_there = kea_seek_lower(pack, entry.guid, &lower);
    shift.lower = (uint32_t)lower;
    if (is_there && pack->stack &&
        pack->stack->files[pack->stack->assets[lower].file]->head != pack)
        return shift;
    shift.hides = (unsigned char)is_there;
    shift.shows = entry.record < KEA_HOLE && !kea_is_removed_by_patch(pack, entry.guid);
    return shift;
}

/* The index of an asset below the updates, given the last entry that comes before it. */
static uint32_t kea_index_after(const kea_shift *shift, size_t lower)
{
    return shift->index + shift->shows + ((uint32_t)lower - shift->lower - shift->hides);
}

void kea_number_overlay(const kea_pack *pack, kea_overlay *overlay)
{
    const kea_pack *file = pack;
    kea_shift last = {0, 0, 0, 0};
    size_t i;
    for (i = 0; i < overlay->count; i++) {
        overlay->shifts[i].index = kea_index_after(&last, overlay->shifts[i].lower);
        last = overlay->shifts[i];
    }
    overlay->asset_count = kea_index_after(&last, kea_lower_count(pack));
    while (file->next)
        file = file->next;
    for (i = 0; i < overlay->file_count; file = overlay->files[i++])
        overlay->files[i]->first_record = file->first_record + file->sections[KEA_ASSETS].count;
}

void kea_place_overlay(kea_pack *pack)
{
    kea_overlay *overlay = pack->overlay;
    size_t i;
    if (!overlay)
        return;
    for (i = 0; i < overlay->count; i++)
        overlay->shifts[i] = kea_place_entry(pack, overlay->entries[i]);
    kea_number_overlay(pack, overlay);
}

/* Where the GUID is among the entries, or would be. Returns whether it is there. */
static int kea_seek_entry(const kea_overlay *overlay, uint64_t guid, size_t *at)
{
    *at = kea_seek(overlay->entries, 0, overlay->count, guid);
    return *at < overlay->count && overlay->entries[*at].guid == guid;
}

static kea_status kea_describe_entry(const kea_pack *pack, size_t at, kea_asset *out)
{
    kea_entry entry = pack->overlay->entries[at];
    return kea_describe(kea_file(pack, entry.file), entry.record, pack->overlay->shifts[at].index,
                        out);
}

kea_status kea_overlaid_at(const kea_pack *pack, size_t index, kea_asset *out)
{
    const kea_shift *shifts = pack->overlay->shifts;
    size_t low = 0, high = pack->overlay->count, lower = index;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (shifts[middle].index <= index)
            low = middle + 1;
        else
            high = middle;
    }
    if (low > 0) {
        kea_shift last = shifts[low - 1];
        if (last.shows && last.index == index)
            return kea_describe_entry(pack, low - 1, out);
        lower = last.lower + last.hides + (index - last.index - last.shows);
    }
    if (lower < kea_lower_count(pack))
        return kea_describe_lower(pack, lower, (uint32_t)index, out);
    memset(out, 0, sizeof *out);
    return KEA_DAMAGED;
}

uint32_t kea_overlaid_index(const kea_pack *pack, const kea_pack *file, uint32_t record)
{
    const kea_overlay *overlay = pack->overlay;
    uint32_t lower;
    size_t at;
    int has_entry = kea_seek_entry(overlay, kea_load64(kea_item(file, KEA_ASSETS, record)), &at);
    if (file->number >= KEA_FIRST_UPDATE)
        return has_entry && overlay->shifts[at].shows &&
                       overlay->entries[at].file == file->number &&
                       overlay->entries[at].record == record
                   ? overlay->shifts[at].index
                   : KEA_ABSENT;
    lower = kea_lower_index_of(pack, file, record);
    if (lower == KEA_ABSENT || (has_entry && overlay->shifts[at].hides))
        return KEA_ABSENT;
    return at > 0 ? kea_index_after(&overlay->shifts[at - 1], lower) : lower;
}

kea_status kea_search_overlaid(const kea_pack *pack, uint64_t guid, kea_asset *out)
{
    const kea_overlay *overlay = pack->overlay;
    kea_status status;
    size_t at;
    int has_entry = kea_seek_entry(overlay, guid, &at);
    if (has_entry && overlay->shifts[at].shows)
        return kea_describe_entry(pack, at, out);
    if (has_entry && overlay->shifts[at].hides) {
        memset(out, 0, sizeof *out);
        return KEA_NOT_FOUND;
    }
    status = kea_search_lower(pack, guid, out);
    if (status == KEA_OK && at > 0)
        out->index = kea_index_after(&overlay->shifts[at - 1], out->index);
    return status;
}

int kea_is_hole(const kea_pack *pack, uint64_t guid)
{
    const kea_overlay *overlay = pack->overlay;
    const kea_pack *file;
    kea_asset asset;
    size_t at, place;
    int has_entry = overlay && kea_seek_entry(overlay, guid, &at);
    if (kea_search(pack, guid, &asset) == KEA_OK)
        return 0;
    for (file = pack; file; file = file->next) {
        int is_listed = has_entry && file == pack ? overlay->entries[at].record == KEA_HOLE
                                                  : kea_seek_item(file, KEA_HOLES, guid, &place);
        if (is_listed && !kea_is_patched(pack, file))
            return 1;
    }
    return 0;
}

int kea_next_hole(const kea_pack *pack, kea_hole_cursor *cursor, uint64_t *guid)
{
    const kea_overlay *overlay = pack->overlay;
    size_t lower_count = pack->stack ? pack->stack->hole_count : pack->sections[KEA_HOLES].count;
    for (;;) {
        int has_lower = cursor->lower < lower_count;
        int has_entry = overlay && cursor->entry < overlay->count;
        if (!has_lower && !has_entry)
            return 0;
        if (has_lower)
            *guid = pack->stack ? pack->stack->holes[cursor->lower].guid
                                : kea_load64(kea_item(pack, KEA_HOLES, cursor->lower));
        if (!has_entry || (has_lower && *guid < overlay->entries[cursor->entry].guid)) {
            cursor->lower++;
            return 1;
        }
        cursor->lower += has_lower && *guid == overlay->entries[cursor->entry].guid;
        *guid = overlay->entries[cursor->entry++].guid;
        if (kea_is_hole(pack, *guid))
            return 1;
    }
}
