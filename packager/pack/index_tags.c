/* The tag sections. Only pairs that a shipped asset has get in, so no other value can leak. */
#include "base/table.h"
#include "base/text.h"
#include "packager/pack/index.h"
#include "runtime/kea.h"

enum { MOST_TAGS = UINT16_MAX };

typedef struct used_tag {
    uint64_t key_guid, pair_guid;
    kp_pack_tag text;
    uint32_t given; /* its place in the contents */
} used_tag;

typedef KP_ARRAY(used_tag) used_tags;

/* Spellings that differ only in case are one tag. The first in this order is written. */
static int compare_tags(const void *left, const void *right)
{
    const used_tag *a = left, *b = right;
    if (a->key_guid != b->key_guid)
        return KP_ORDER(a->key_guid, b->key_guid);
    if (a->pair_guid != b->pair_guid)
        return KP_ORDER(a->pair_guid, b->pair_guid);
    int order = strcmp(a->text.key, b->text.key);
    return order ? order : strcmp(a->text.value, b->text.value);
}

static used_tags find_used(const kp_pack_contents *contents)
{
    used_tags used = {0};
    bool *seen = kp_alloc(contents->tags.count, sizeof *seen);
    KP_EACH (entry, &contents->entries) {
        KP_EACH (given, &entry->tags) {
            if (seen[*given])
                continue;
            seen[*given] = true;
            kp_pack_tag tag = contents->tags.items[*given];
            KP_PUSH(&used, (used_tag){kea_key_guid(tag.key), kea_pair_guid(tag.key, tag.value), tag,
                                      *given});
        }
    }
    free(seen);
    KP_SORT(&used, compare_tags);
    return used;
}

static bool check_collisions(const used_tags *used, kp_diag *diag)
{
    kp_table pairs = {0}, keys = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < used->count; i++) {
        const used_tag *tag = &used->items[i];
        kp_pack_tag other = used->items[kp_table_add(&keys, tag->key_guid, i)].text;
        if (kp_equal_folded(other.key, tag->text.key)) {
            other = used->items[kp_table_add(&pairs, tag->pair_guid, i)].text;
            if (kp_equal_folded(other.key, tag->text.key) &&
                kp_equal_folded(other.value, tag->text.value))
                continue;
        }
        kp_fail(diag, KP_NOWHERE, "the tags %s=%s and %s=%s have the same GUID", other.key,
                other.value, tag->text.key, tag->text.value);
        ok = kp_cure(diag, "rename one of them");
    }
    kp_table_free(&pairs);
    kp_table_free(&keys);
    return ok;
}

static void increment(unsigned char *counter)
{
    kp_store32(counter, kea_load32(counter) + 1);
}

static void add_key(kp_index *index, const used_tag *tag)
{
    unsigned char *key = kp_append_zeros(&index->sections[KEA_TAG_KEYS], KEA_KEY_SIZE);
    kp_store64(key + KEA_KEY_GUID, tag->key_guid);
    kp_store32(key + KEA_KEY_FIRST, kp_index_count(index, KEA_TAG_VALUES));
    kp_store32(key + KEA_KEY_TEXT,
               kp_append_terminated(&index->sections[KEA_TAG_TEXT], tag->text.key));
}

/* To the newest key. */
static void add_value(kp_index *index, const used_tag *tag)
{
    size_t key = kp_index_count(index, KEA_TAG_KEYS) - 1;
    unsigned char *value = kp_append_zeros(&index->sections[KEA_TAG_VALUES], KEA_VALUE_SIZE);
    kp_store64(value + KEA_VALUE_GUID, tag->pair_guid);
    kp_store32(value + KEA_VALUE_KEY, key);
    kp_store32(value + KEA_VALUE_TEXT,
               kp_append_terminated(&index->sections[KEA_TAG_TEXT], tag->text.value));
    increment(kp_index_item(index, KEA_TAG_KEYS, key) + KEA_KEY_COUNT);
}

/* Sets `value_of` each used tag of the contents to its place among the pack's values. */
static void add_maps(kp_index *index, const used_tags *used, uint32_t *value_of)
{
    const used_tag *last = NULL;
    KP_EACH (tag, used) {
        if (!last || last->key_guid != tag->key_guid)
            add_key(index, tag);
        if (!last || last->pair_guid != tag->pair_guid)
            add_value(index, tag);
        value_of[tag->given] = (uint32_t)kp_index_count(index, KEA_TAG_VALUES) - 1;
        last = tag;
    }
}

static bool add_asset_tags(kp_index *index, const kp_pack_contents *contents,
                           const uint32_t *value_of, kp_diag *diag)
{
    kp_indices values = {0};
    bool ok = true;
    for (size_t i = 0; i < index->count; i++) {
        const kp_pack_entry *entry = kp_index_entry(index, contents, i);
        values.count = 0;
        KP_EACH (given, &entry->tags)
            KP_PUSH(&values, value_of[*given]);
        KP_SORT_UNIQUE(&values, kp_compare_indices);
        if (values.count > MOST_TAGS)
            ok = kp_fail(diag, KP_IN(entry->name), "an asset may have %d tags, and this has %zu",
                         MOST_TAGS, values.count);
        unsigned char *record = kp_index_item(index, KEA_ASSETS, i);
        kp_store32(record + KEA_ASSET_FIRST_TAG, kp_index_count(index, KEA_ASSET_TAGS));
        kp_store_bytes(record + KEA_ASSET_TAG_COUNT, values.count, 2);
        KP_EACH (value, &values)
            kp_append32(&index->sections[KEA_ASSET_TAGS], *value);
    }
    free(values.items);
    return ok;
}

static void add_pair(kp_index *index, uint64_t guid, uint32_t first, uint32_t count)
{
    size_t capacity = kp_index_count(index, KEA_PAIRS), at = kea_pair_home(guid, capacity);
    while (kea_load32(kp_index_item(index, KEA_PAIRS, at) + KEA_PAIR_RANGE + KEA_RANGE_COUNT))
        at = (at + 1) & (capacity - 1);
    unsigned char *pair = kp_index_item(index, KEA_PAIRS, at);
    kp_store64(pair + KEA_PAIR_GUID, guid);
    kp_store32(pair + KEA_PAIR_RANGE + KEA_RANGE_FIRST, first);
    kp_store32(pair + KEA_PAIR_RANGE + KEA_RANGE_COUNT, count);
}

/* Turns "the tags of each asset" into "the assets of each tag" by a counting sort. */
static void add_pairs(kp_index *index)
{
    size_t count = kp_index_count(index, KEA_TAG_VALUES), capacity = count > 0;
    size_t uses = kp_index_count(index, KEA_ASSET_TAGS);
    while (capacity * 7 < count * 10)
        capacity *= 2;
    kp_append_zeros(&index->sections[KEA_PAIRS], capacity * KEA_PAIR_SIZE);
    kp_append_zeros(&index->sections[KEA_INDICES], uses * kea_item_size(KEA_INDICES));

    uint32_t *next = kp_alloc(count, sizeof *next), first = 0;
    for (size_t use = 0; use < uses; use++)
        next[kea_load32(kp_index_item(index, KEA_ASSET_TAGS, use))]++;
    for (size_t i = 0; i < count; i++) {
        uint32_t assets = next[i];
        add_pair(index, kea_load64(kp_index_item(index, KEA_TAG_VALUES, i) + KEA_VALUE_GUID), first,
                 assets);
        next[i] = first;
        first += assets;
    }
    for (size_t asset = 0, use = 0; asset < index->count; asset++) {
        size_t end =
            use + kea_load16(kp_index_item(index, KEA_ASSETS, asset) + KEA_ASSET_TAG_COUNT);
        for (; use < end; use++) {
            uint32_t value = kea_load32(kp_index_item(index, KEA_ASSET_TAGS, use));
            kp_store32(kp_index_item(index, KEA_INDICES, next[value]++), asset);
        }
    }
    free(next);
}

bool kp_plan_tag_sections(kp_index *index, const kp_pack_contents *contents, kp_diag *diag)
{
    used_tags used = find_used(contents);
    uint32_t *value_of = kp_alloc(contents->tags.count, sizeof *value_of);
    add_maps(index, &used, value_of);
    bool ok = check_collisions(&used, diag) && add_asset_tags(index, contents, value_of, diag);
    if (ok)
        add_pairs(index);
    free(value_of);
    free(used.items);
    return ok;
}
