#include "packager/pack/index.h"

#include "packager/catalog/catalog.h"
#include "packager/types/type.h"

typedef struct keyed_entry {
    uint64_t guid;
    uint32_t entry;
} keyed_entry;

static int compare_keyed(const void *left, const void *right)
{
    const keyed_entry *a = left, *b = right;
    return a->guid != b->guid ? KP_ORDER(a->guid, b->guid) : KP_ORDER(a->entry, b->entry);
}

/* Counting the GUIDs of each bucket gives that section, and nearly sorts them. Free the result. */
static keyed_entry *sort_into_buckets(kp_index *index, const kp_pack_entry *entries)
{
    while (index->bucket_bits < KEA_MOST_BUCKET_BITS &&
           (size_t)1 << index->bucket_bits < index->count)
        index->bucket_bits++;
    size_t buckets = (size_t)1 << index->bucket_bits;
    uint32_t *starts = kp_alloc(buckets + 1, sizeof *starts);
    for (size_t i = 0; i < index->count; i++)
        starts[kea_bucket_of(entries[i].guid, index->bucket_bits)]++;
    for (size_t bucket = 1; bucket <= buckets; bucket++)
        starts[bucket] += starts[bucket - 1];
    keyed_entry *keyed = kp_alloc(index->count, sizeof *keyed);
    for (size_t i = index->count; i-- > 0;)
        keyed[--starts[kea_bucket_of(entries[i].guid, index->bucket_bits)]] =
            (keyed_entry){entries[i].guid, (uint32_t)i};
    for (size_t bucket = 0; bucket < buckets; bucket++) {
        kp_sort(keyed + starts[bucket], starts[bucket + 1] - starts[bucket], sizeof *keyed,
                compare_keyed);
        kp_append32(&index->sections[KEA_BUCKETS], starts[bucket]);
    }
    kp_append32(&index->sections[KEA_BUCKETS], index->count);
    free(starts);
    return keyed;
}

static bool order_by_guid(kp_index *index, const kp_pack_entry *entries, kp_diag *diag)
{
    keyed_entry *keyed = sort_into_buckets(index, entries);
    index->entries = kp_alloc(index->count, sizeof *index->entries);
    bool ok = true;
    for (size_t i = 0; i < index->count; i++) {
        index->entries[i] = keyed[i].entry;
        if (i > 0 && keyed[i].guid == keyed[i - 1].guid) {
            kp_fail(diag, KP_NOWHERE, "'%s' and '%s' have the same GUID",
                    entries[keyed[i - 1].entry].name, entries[keyed[i].entry].name);
            ok = kp_cure(diag, "rename one of them");
        }
    }
    free(keyed);
    return ok;
}

static void append_guids(kp_buffer *section, const kp_guids *guids)
{
    KP_EACH (guid, guids)
        kp_append64(section, *guid);
}

static void add_record(kp_index *index, const kp_pack_entry *entry, bool names)
{
    unsigned char *record = kp_append_zeros(&index->sections[KEA_ASSETS], KEA_ASSET_SIZE);
    kp_store64(record + KEA_ASSET_GUID, entry->guid);
    kp_store32(record + KEA_ASSET_NAME,
               names ? kp_append_terminated(&index->sections[KEA_NAMES], entry->name) : KEA_ABSENT);
    bool has_info = kp_type_of(entry->type)->has_info;
    kp_store32(record + KEA_ASSET_INFO,
               has_info ? kp_index_count(index, KEA_TYPED_INFO) : KEA_ABSENT);
    if (has_info)
        kp_append_zeros(&index->sections[KEA_TYPED_INFO],
                        entry->is_in_atlas ? 2 * KEA_INFO_SIZE : KEA_INFO_SIZE);
    index->has_atlases |= entry->is_in_atlas;
    kp_store32(record + KEA_ASSET_FOOTER, kp_index_count(index, KEA_FOOTERS));
    kp_store32(record + KEA_ASSET_NEED_COUNT, entry->footer.need_count);
    kp_store32(record + KEA_ASSET_WEAK_COUNT, entry->footer.weak_count);
    kp_guids needs = kp_footer_needs(entry->footer), weak = kp_footer_weak(entry->footer);
    append_guids(&index->sections[KEA_FOOTERS], &needs);
    append_guids(&index->sections[KEA_FOOTERS], &weak);
}

static void append_digest(kp_buffer *section, kp_digest digest)
{
    kp_store_digest(kp_append_zeros(section, KEA_DIGEST_SIZE), digest);
}

static void add_stacking(kp_index *index, const kp_stacking *stacking)
{
    KP_EACH (base, &stacking->bases)
        append_digest(&index->sections[KEA_BASES], *base);
    append_guids(&index->sections[KEA_REMOVED], &stacking->removed);
    append_guids(&index->sections[KEA_TAKEN], &stacking->taken);
    KP_EACH (volume, &stacking->volumes)
        append_digest(&index->sections[KEA_VOLUMES], *volume);
    if (stacking->kind == KEA_PACK_PART)
        kp_append_terminated(&index->sections[KEA_PART_NAMES], stacking->part_name);
    KP_EACH (part, &stacking->parts) {
        append_digest(&index->sections[KEA_PARTS], part->fingerprint);
        kp_append_terminated(&index->sections[KEA_PART_NAMES], part->name);
    }
}

static bool check_limits(const kp_index *index, kp_diag *diag)
{
    for (kea_section_id id = 0; id < KEA_KNOWN_SECTIONS; id++) {
        if (kp_index_count(index, id) >= UINT32_MAX) {
            kp_fail(diag, KP_NOWHERE, "too many names, tags or references for one pack");
            return kp_cure(diag, "divide the assets among several SKUs");
        }
    }
    return true;
}

bool kp_plan_index(kp_index *index, const kp_pack_contents *contents, kp_diag *diag)
{
    index->count = contents->entries.count;
    if (!order_by_guid(index, contents->entries.items, diag))
        return false;
    for (size_t i = 0; i < index->count; i++)
        add_record(index, kp_index_entry(index, contents, i), contents->names);
    append_guids(&index->sections[KEA_HOLES], &contents->holes);
    add_stacking(index, &contents->stacking);
    if (!kp_plan_tag_sections(index, contents, diag))
        return false;
    kp_append_zeros(&index->sections[KEA_INDICES], index->count * kea_item_size(KEA_INDICES));
    kp_append_zeros(&index->sections[KEA_TYPES], (size_t)kp_type_limit() * KEA_RANGE_SIZE);
    kp_append_zeros(&index->sections[KEA_DIGESTS], index->count * KEA_DIGEST_SIZE);
    return check_limits(index, diag);
}

/* The types' ranges take the end of the array of indices. */
static void fill_types(kp_index *index)
{
    size_t next[UINT8_MAX + 1] = {0}, first = kp_index_count(index, KEA_INDICES) - index->count;
    for (size_t i = 0; i < index->count; i++)
        next[kp_index_item(index, KEA_ASSETS, i)[KEA_ASSET_TYPE]]++;
    for (size_t type = 0; type < kp_type_limit(); type++) {
        unsigned char *range = kp_index_item(index, KEA_TYPES, type);
        size_t count = next[type];
        kp_store32(range + KEA_RANGE_FIRST, first);
        kp_store32(range + KEA_RANGE_COUNT, count);
        next[type] = first;
        first += count;
    }
    for (size_t i = 0; i < index->count; i++) {
        size_t *at = &next[kp_index_item(index, KEA_ASSETS, i)[KEA_ASSET_TYPE]];
        kp_store32(kp_index_item(index, KEA_INDICES, (*at)++), i);
    }
}

static void fill_info(kp_index *index, const unsigned char *record, const kp_prepared *placed,
                      bool is_in_atlas)
{
    uint32_t number = kea_load32(record + KEA_ASSET_INFO);
    if (number == KEA_ABSENT)
        return;
    unsigned char *info = kp_index_item(index, KEA_TYPED_INFO, number);
    memcpy(info, placed->info, KEA_INFO_SIZE);
    kp_store32(info + KEA_INFO_CHECK, kea_info_check(info, kea_load64(record + KEA_ASSET_GUID)));
    if (!is_in_atlas)
        return;
    unsigned char *place = memcpy(info + KEA_INFO_SIZE, placed->place, KEA_INFO_SIZE);
    kp_store32(place + KEA_INFO_CHECK, kea_info_check(place, ~kea_load64(record + KEA_ASSET_GUID)));
}

void kp_complete_index(kp_index *index, const kp_pack_contents *contents, kp_payload_source source,
                       const uint64_t *offsets)
{
    uint32_t *ranks = kp_alloc(index->count, sizeof *ranks);
    for (uint32_t i = 0; i < index->count; i++)
        ranks[index->entries[i]] = i;
    for (size_t entry = 0; entry < index->count; entry++) {
        size_t i = ranks[entry];
        kp_prepared placed = source.describe(source.context, &contents->entries.items[entry]);
        unsigned char *record = kp_index_item(index, KEA_ASSETS, i);
        kp_store64(record + KEA_ASSET_OFFSET, offsets[entry]);
        kp_store64(record + KEA_ASSET_LENGTH, placed.payload.size);
        kp_store64(record + KEA_ASSET_STORED, placed.payload.stored);
        record[KEA_ASSET_TYPE] = (unsigned char)placed.type;
        record[KEA_ASSET_CODEC] = placed.payload.codec;
        kp_store32(record + KEA_ASSET_CHECK, kea_asset_check(record));
        kp_store_digest(kp_index_item(index, KEA_DIGESTS, i), placed.payload.digest);
        fill_info(index, record, &placed, contents->entries.items[entry].is_in_atlas);
    }
    free(ranks);
    fill_types(index);
}

void kp_index_free(kp_index *index)
{
    for (size_t id = 0; id < KEA_KNOWN_SECTIONS; id++)
        kp_buffer_free(&index->sections[id]);
    free(index->entries);
    *index = (kp_index){0};
}
