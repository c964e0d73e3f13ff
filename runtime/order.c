/* An asset's closure in load order: a depth-first walk of the footers, without recursion. */
#include "kea_private.h"

#include <string.h>

/* An asset whose needs are being gone through. */
typedef struct kea_visit {
    const unsigned char *needs;
    const kea_pack *file;
    uint32_t record, left;
} kea_visit;

typedef struct kea_walk {
    const kea_pack *pack;
    kea_visit *path; /* has room for `room` */
    uint32_t *seen;  /* records, in an open hash table of twice that; KEA_ABSENT where free */
    size_t room, depth, seen_count;
} kea_walk;

static uint32_t *kea_seen_slot(const kea_walk *walk, uint32_t index)
{
    size_t mask = walk->room * 2 - 1, at = (size_t)kea_mix(1, index) & mask;
    while (walk->seen[at] != KEA_ABSENT && walk->seen[at] != index)
        at = (at + 1) & mask;
    return &walk->seen[at];
}

/* Both arrays are in one block. */
static kea_status kea_grow_walk(kea_walk *walk)
{
    kea_walk old = *walk;
    size_t item_size = sizeof(kea_visit) + 2 * sizeof(uint32_t), i;
    size_t room = old.room ? old.room * 2 : 64;
    void *block = room <= SIZE_MAX / item_size ? kea_allocate(walk->pack, room * item_size) : NULL;
    if (!block)
        return KEA_OUT_OF_MEMORY;
    walk->room = room;
    walk->path = (kea_visit *)block;
    walk->seen = (uint32_t *)(void *)(walk->path + room);
    memset(walk->seen, 0xff, room * 2 * sizeof(uint32_t));
    for (i = 0; i < old.depth; i++)
        walk->path[i] = old.path[i];
    for (i = 0; i < old.room * 2; i++)
        if (old.seen[i] != KEA_ABSENT)
            *kea_seen_slot(walk, old.seen[i]) = old.seen[i];
    kea_release(walk->pack, old.path);
    return KEA_OK;
}

static kea_status kea_enter(kea_walk *walk, const kea_asset *asset)
{
    const unsigned char *record = NULL;
    kea_visit *visit;
    const kea_pack *file = walk->pack;
    uint32_t *slot, first, number;
    kea_status status = kea_record_of(&file, asset, &record);
    if (status == KEA_OK && walk->seen_count == walk->room)
        status = kea_grow_walk(walk);
    if (status != KEA_OK)
        return status;
    number = (uint32_t)file->first_record + asset->record;
    slot = kea_seen_slot(walk, number);
    if (*slot != KEA_ABSENT)
        return KEA_OK;
    *slot = number;
    walk->seen_count++;
    visit = &walk->path[walk->depth++];
    visit->file = file;
    visit->record = asset->record;
    visit->left = kea_load32(record + KEA_ASSET_NEED_COUNT);
    first = kea_load32(record + KEA_ASSET_FOOTER);
    if (!kea_within(first, visit->left, file->sections[KEA_FOOTERS].count))
        return KEA_DAMAGED;
    visit->needs = kea_item(file, KEA_FOOTERS, first);
    return KEA_OK;
}

static kea_status kea_walk_from(kea_walk *walk, const kea_asset *asset, kea_record_visitor *visitor,
                                void *context)
{
    kea_status status = kea_enter(walk, asset);
    while (status == KEA_OK && walk->depth > 0) {
        kea_visit *visit = &walk->path[walk->depth - 1];
        kea_asset needed;
        uint64_t guid;
        if (visit->left == 0) {
            status = visitor(context, visit->file, visit->record);
            walk->depth--;
            continue;
        }
        guid = kea_load64(visit->needs);
        status = kea_search(walk->pack, guid, &needed);
        visit->needs += sizeof(uint64_t);
        visit->left--;
        if (status == KEA_OK)
            status = kea_enter(walk, &needed);
        else if (status == KEA_NOT_FOUND && kea_is_hole(walk->pack, guid))
            status = KEA_OK;
    }
    return status;
}

kea_status kea_walk_needs(const kea_pack *pack, const kea_asset *assets, size_t count,
                          kea_record_visitor *visitor, void *context)
{
    kea_walk walk = {NULL, NULL, NULL, 0, 0, 0};
    kea_status status = KEA_OK;
    size_t i;
    walk.pack = pack;
    for (i = 0; status == KEA_OK && i < count; i++)
        status = kea_walk_from(&walk, &assets[i], visitor, context);
    kea_release(pack, walk.path);
    return status;
}

typedef struct kea_load_list {
    const kea_pack *pack;
    kea_asset *out;
    size_t capacity, count;
} kea_load_list;

static kea_status kea_add_to_load_list(void *context, const kea_pack *file, uint32_t record)
{
    kea_load_list *list = (kea_load_list *)context;
    size_t at = list->count++;
    if (at >= list->capacity)
        return KEA_OK;
    return kea_describe(file, record, kea_index_of(list->pack, file, record), &list->out[at]);
}

kea_status kea_load_order(const kea_pack *pack, const kea_asset *asset, kea_asset *out,
                          size_t capacity, size_t *count)
{
    kea_load_list list = {NULL, NULL, 0, 0};
    kea_status status;
    list.pack = pack;
    list.out = out;
    list.capacity = capacity;
    status = kea_walk_needs(pack, asset, 1, kea_add_to_load_list, &list);
    *count = status == KEA_OK ? list.count : 0;
    return status;
}
