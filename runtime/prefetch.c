/* Reading ahead: the payloads of a closure, sorted by where they lie and joined into ranges. */
#include "kea_private.h"

/* Reading a gap up to this size costs less than another request does. */
enum { KEA_WIDEST_GAP = 32 * 1024 };

/* An entry's `guid` holds the key that it is sorted by. */
typedef struct kea_payloads {
    const kea_pack *pack;
    kea_entry *entries; /* has room for twice `room`, as sorting needs */
    size_t count, room;
} kea_payloads;

static kea_status kea_grow_payloads(kea_payloads *list)
{
    size_t room = list->room ? list->room * 2 : 64;
    kea_entry *entries =
        (kea_entry *)kea_allocate_large(list->pack, (uint64_t)room * 2 * sizeof *entries);
    if (!entries)
        return KEA_OUT_OF_MEMORY;
    if (list->count)
        memcpy(entries, list->entries, list->count * sizeof *entries);
    kea_release(list->pack, list->entries);
    list->entries = entries;
    list->room = room;
    return KEA_OK;
}

static kea_status kea_add_payload(void *context, const kea_pack *file, uint32_t record)
{
    kea_payloads *list = (kea_payloads *)context;
    kea_entry *entry;
    uint64_t start, end;
    if (!kea_find_payload(file, kea_item(file, KEA_ASSETS, record), &start, &end))
        return KEA_DAMAGED;
    if (start == end)
        return KEA_OK;
    if (list->count == list->room && kea_grow_payloads(list) != KEA_OK)
        return KEA_OUT_OF_MEMORY;
    entry = &list->entries[list->count++];
    entry->guid = start;
    entry->file = file->number;
    entry->record = record;
    return KEA_OK;
}

/* By file, and within a file by offset: the second sort keeps the order of the first. */
static void kea_sort_payloads(kea_payloads *list)
{
    size_t i;
    kea_sort(list->entries, list->count, list->entries + list->room);
    for (i = 0; i < list->count; i++)
        list->entries[i].guid = list->entries[i].file;
    kea_sort(list->entries, list->count, list->entries + list->room);
}

/* Asks for the range that starts with the entry `at`. Returns the first entry beyond it. */
static size_t kea_ask_for_range(const kea_payloads *list, size_t at)
{
    const kea_pack *file = kea_file(list->pack, list->entries[at].file);
    uint64_t start, end, next_start, next_end;
    kea_find_payload(file, kea_item(file, KEA_ASSETS, list->entries[at].record), &start, &end);
    for (at++; at < list->count && list->entries[at].file == file->number; at++) {
        kea_find_payload(file, kea_item(file, KEA_ASSETS, list->entries[at].record), &next_start,
                         &next_end);
        if (next_start > end + KEA_WIDEST_GAP)
            break;
        if (next_end > end)
            end = next_end;
    }
    kea_read_ahead(file, start, end - start);
    return at;
}

kea_status kea_prefetch(const kea_pack *pack, const kea_asset *assets, size_t count)
{
    kea_payloads list = {NULL, NULL, 0, 0};
    kea_status status;
    size_t at = 0;
    list.pack = pack;
    status = kea_walk_needs(pack, assets, count, kea_add_payload, &list);
    if (status == KEA_OK && list.count) {
        kea_sort_payloads(&list);
        while (at < list.count)
            at = kea_ask_for_range(&list, at);
    }
    kea_release(pack, list.entries);
    return status;
}
