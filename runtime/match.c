/* Finding assets by their tags, sets and type. Each pair, and each type, has an ascending list of
 * records in each file. A set is kept as a pair. */
#include "kea_private.h"

static kea_status kea_add_pair(kea_tags *tags, uint64_t pair)
{
    uint32_t i;
    if (tags->count > KEA_MOST_TAGS)
        return KEA_TOO_MANY_TAGS;
    for (i = 0; i < tags->count; i++)
        if (tags->pairs[i] == pair)
            return KEA_OK;
    if (tags->count++ == KEA_MOST_TAGS)
        return KEA_TOO_MANY_TAGS;
    tags->pairs[i] = pair;
    return KEA_OK;
}

kea_status kea_tags_add(kea_tags *tags, const TagID *tag)
{
    return kea_add_pair(tags, kea_id_guid(tag));
}

kea_status kea_tags_add_value(kea_tags *tags, const TagKeyID *key, const char *value)
{
    return kea_add_pair(tags, kea_value_guid(kea_id_guid(key), value));
}

kea_status kea_tags_add_weak(kea_tags *tags, const char *key, const char *value)
{
    return kea_add_pair(tags, kea_pair_guid(key, value));
}

void kea_tags_within(kea_tags *tags, const AssetSetID *set)
{
    tags->set = kea_id_guid(set);
}

/* What is left of a list. */
typedef struct kea_cursor {
    const unsigned char *at;
    size_t left;
} kea_cursor;

static uint32_t kea_peek(const kea_cursor *list, size_t ahead)
{
    return kea_load32(list->at + ahead * sizeof(uint32_t));
}

static kea_status kea_open_range(const kea_pack *pack, const unsigned char *range, kea_cursor *list)
{
    uint32_t first = kea_load32(range + KEA_RANGE_FIRST),
             count = kea_load32(range + KEA_RANGE_COUNT);
    if (!kea_within(first, count, pack->sections[KEA_INDICES].count))
        return KEA_DAMAGED;
    list->at = kea_item(pack, KEA_INDICES, first);
    list->left = count;
    return KEA_OK;
}

/* A pair that the pack lacks has an empty list. */
static kea_status kea_open_pair(const kea_pack *pack, uint64_t pair, kea_cursor *list)
{
    size_t capacity = pack->sections[KEA_PAIRS].count, tried;
    list->at = NULL;
    list->left = 0;
    for (tried = 0; tried < capacity; tried++) {
        const unsigned char *entry =
            kea_item(pack, KEA_PAIRS, (kea_pair_home(pair, capacity) + tried) & (capacity - 1));
        if (kea_load32(entry + KEA_PAIR_RANGE + KEA_RANGE_COUNT) == 0)
            break;
        if (kea_load64(entry + KEA_PAIR_GUID) == pair)
            return kea_open_range(pack, entry + KEA_PAIR_RANGE, list);
    }
    return KEA_OK;
}

/* Moves past all that is not above `index`, and says whether the list held it. Doubling the stride
 * makes a long list cost little more than the short one that it is checked against. */
static unsigned kea_pass(kea_cursor *list, uint32_t index)
{
    size_t passed = 0, stride = 1;
    unsigned held;
    while (passed + stride <= list->left && kea_peek(list, passed + stride - 1) <= index) {
        passed += stride;
        stride *= 2;
    }
    while ((stride /= 2) > 0)
        if (passed + stride <= list->left && kea_peek(list, passed + stride - 1) <= index)
            passed += stride;
    if (passed == 0)
        return 0;
    held = kea_peek(list, passed - 1) == index;
    list->at += passed * sizeof(uint32_t);
    list->left -= passed;
    return held;
}

/* Leaves the lists that are not empty, shortest first. */
static kea_status kea_open_pairs(const kea_pack *pack, const kea_tags *tags, kea_cursor *lists,
                                 size_t *count)
{
    size_t i, at;
    for (i = 0; i < tags->count; i++) {
        kea_cursor list;
        kea_status status = kea_open_pair(pack, tags->pairs[i], &list);
        if (status != KEA_OK)
            return status;
        if (list.left == 0)
            continue;
        for (at = (*count)++; at > 0 && lists[at - 1].left > list.left; at--)
            lists[at] = lists[at - 1];
        lists[at] = list;
    }
    return KEA_OK;
}

/* The least index at the head of any of the lists, or KEA_ABSENT. */
static uint32_t kea_least_head(const kea_cursor *lists, size_t count)
{
    uint32_t least = KEA_ABSENT;
    size_t i;
    for (i = 0; i < count; i++)
        if (lists[i].left && kea_peek(&lists[i], 0) < least)
            least = kea_peek(&lists[i], 0);
    return least;
}

/* The assets found so far. Only `index` is set in `out`, which keeps the least of them. One file
 * yields them in order; with several they form a heap, the greatest first. */
typedef struct kea_finds {
    const kea_pack *pack;
    kea_asset *out;
    size_t capacity, count;
} kea_finds;

/* Puts `index` in place of the top of a heap of `count`. */
static void kea_sink(kea_asset *heap, size_t count, uint32_t index)
{
    size_t at = 0, child;
    for (; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count && heap[child + 1].index > heap[child].index)
            child++;
        if (heap[child].index <= index)
            break;
        heap[at].index = heap[child].index;
    }
    heap[at].index = index;
}

static void kea_add_find(kea_finds *finds, uint32_t index)
{
    kea_asset *out = finds->out;
    size_t at = finds->count++;
    if (at < finds->capacity) {
        for (; !kea_is_one_file(finds->pack) && at > 0 && out[(at - 1) / 2].index < index;
             at = (at - 1) / 2)
            out[at].index = out[(at - 1) / 2].index;
        out[at].index = index;
    } else if (!kea_is_one_file(finds->pack) && finds->capacity > 0 && index < out[0].index) {
        kea_sink(out, finds->capacity, index);
    }
}

/* Sorts them, fills them in and tells the callback. */
static kea_status kea_hand_out(const kea_finds *finds, kea_lookup_kind kind, size_t *count)
{
    const kea_pack *pack = finds->pack;
    kea_asset *out = finds->out;
    size_t kept = finds->count < finds->capacity ? finds->count : finds->capacity, i;
    for (i = kept; !kea_is_one_file(pack) && i > 1; i--) {
        uint32_t last = out[i - 1].index;
        out[i - 1].index = out[0].index;
        kea_sink(out, i - 1, last);
    }
    for (i = 0; i < kept; i++) {
        if (kea_asset_at(pack, out[i].index, &out[i]) != KEA_OK)
            return KEA_DAMAGED;
        kea_tell(pack, kind, out[i].guid, out[i].name, KEA_OK);
    }
    if (finds->count == 0)
        kea_tell(pack, kind, 0, NULL, KEA_NOT_FOUND);
    *count = finds->count;
    return KEA_OK;
}

/* `*best` is how many pairs the finds have, or 1. */
static kea_status kea_match_file(kea_finds *finds, const kea_pack *file, const kea_tags *tags,
                                 size_t *best)
{
    kea_cursor lists[KEA_MOST_TAGS] = {{NULL, 0}}, members = {NULL, 0};
    size_t count = 0, i;
    uint32_t record, index;
    kea_status status = kea_open_pairs(file, tags, lists, &count);
    if (status == KEA_OK && tags->set)
        status = kea_open_pair(file, tags->set, &members);
    if (status != KEA_OK || count < *best)
        return status;
    /* An asset in `best` of the lists is in one of the `count - best + 1` shortest. */
    while ((record = kea_least_head(lists, count + 1 - *best)) != KEA_ABSENT) {
        size_t matched = 0;
        if (record >= file->sections[KEA_ASSETS].count)
            return KEA_DAMAGED;
        for (i = 0; i < count && matched + (count - i) >= *best; i++)
            matched += kea_pass(&lists[i], record);
        if (matched < *best || (tags->set && !kea_pass(&members, record)) ||
            (tags->type && kea_item(file, KEA_ASSETS, record)[KEA_ASSET_TYPE] != tags->type) ||
            (index = kea_index_of(finds->pack, file, record)) == KEA_ABSENT)
            continue;
        if (matched > *best)
            finds->count = 0;
        *best = matched;
        kea_add_find(finds, index);
    }
    return KEA_OK;
}

static kea_finds kea_no_finds(const kea_pack *pack, kea_asset *out, size_t capacity)
{
    kea_finds finds;
    finds.pack = pack;
    finds.out = out;
    finds.capacity = capacity;
    finds.count = 0;
    return finds;
}

kea_status kea_best_match(const kea_pack *pack, const kea_tags *tags, kea_asset *out,
                          size_t capacity, size_t *winners)
{
    kea_finds finds = kea_no_finds(pack, out, capacity);
    kea_status status;
    size_t best = 1;
    const kea_pack *file = pack;
    *winners = 0;
    if (tags->count > KEA_MOST_TAGS)
        return KEA_TOO_MANY_TAGS;
    do {
        status = kea_match_file(&finds, file, tags, &best);
        file = kea_file_after(pack, file);
    } while (status == KEA_OK && file);
    return status == KEA_OK ? kea_hand_out(&finds, KEA_LOOKUP_TAGS, winners) : status;
}

static kea_status kea_list_type(kea_finds *finds, const kea_pack *file, uint64_t type)
{
    kea_cursor list = {NULL, 0};
    size_t i;
    if (type < file->sections[KEA_TYPES].count &&
        kea_open_range(file, kea_item(file, KEA_TYPES, (size_t)type), &list) != KEA_OK)
        return KEA_DAMAGED;
    /* One file hides nothing, so what does not fit need only be counted. */
    for (i = 0; i < list.left && (!kea_is_one_file(finds->pack) || i < finds->capacity); i++) {
        uint32_t record = kea_peek(&list, i), index;
        if (record >= file->sections[KEA_ASSETS].count ||
            (i < finds->capacity && kea_item(file, KEA_ASSETS, record)[KEA_ASSET_TYPE] != type))
            return KEA_DAMAGED;
        index = kea_index_of(finds->pack, file, record);
        if (index != KEA_ABSENT)
            kea_add_find(finds, index);
    }
    finds->count += list.left - i;
    return KEA_OK;
}

kea_status kea_assets_of_type(const kea_pack *pack, const AssetTypeID *type, kea_asset *out,
                              size_t capacity, size_t *count)
{
    kea_finds finds = kea_no_finds(pack, out, capacity);
    kea_status status = KEA_OK;
    const kea_pack *file;
    *count = 0;
    for (file = pack; status == KEA_OK && file; file = kea_file_after(pack, file))
        status = kea_list_type(&finds, file, kea_id_guid(type));
    return status == KEA_OK ? kea_hand_out(&finds, KEA_LOOKUP_TYPE, count) : status;
}

kea_status kea_assets_of_set(const kea_pack *pack, const AssetSetID *set, kea_asset *out,
                             size_t capacity, size_t *count)
{
    kea_tags tags = {0, 1, {0}, 0, {0}};
    tags.pairs[0] = kea_id_guid(set);
    return kea_best_match(pack, &tags, out, capacity, count);
}
