/* Finding an asset's record. */
#include "kea_private.h"

#include <string.h>

static int kea_record_is_whole(const unsigned char *record)
{
    return kea_load32(record + KEA_ASSET_CHECK) == kea_asset_check(record) &&
           kea_load64(record + KEA_ASSET_STORED) <= kea_load64(record + KEA_ASSET_LENGTH);
}

size_t kea_asset_count(const kea_pack *pack)
{
    if (pack->overlay)
        return pack->overlay->asset_count;
    return pack->stack ? pack->stack->asset_count : pack->sections[KEA_ASSETS].count;
}

kea_status kea_describe(const kea_pack *file, uint32_t number, uint32_t index, kea_asset *out)
{
    const unsigned char *record = kea_item(file, KEA_ASSETS, number);
    uint32_t name;
    memset(out, 0, sizeof *out);
    if (!kea_record_is_whole(record))
        return KEA_DAMAGED;
    name = kea_load32(record + KEA_ASSET_NAME);
    out->name = kea_string(file, KEA_NAMES, name);
    if (!out->name && name != KEA_ABSENT)
        return KEA_DAMAGED;
    out->guid = kea_load64(record + KEA_ASSET_GUID);
    out->size = kea_load64(record + KEA_ASSET_LENGTH);
    out->stored_size = kea_load64(record + KEA_ASSET_STORED);
    out->type = record[KEA_ASSET_TYPE];
    out->index = index;
    out->file = file->number;
    out->record = number;
    return KEA_OK;
}

static kea_status kea_miss(kea_asset *out, kea_status status)
{
    memset(out, 0, sizeof *out);
    return status;
}

kea_status kea_describe_lower(const kea_pack *pack, size_t lower, uint32_t index, kea_asset *out)
{
    const kea_stack *stack = pack->stack;
    if (!stack)
        return kea_describe(pack, (uint32_t)lower, index, out);
    return kea_describe(stack->files[stack->assets[lower].file], stack->assets[lower].record, index,
                        out);
}

kea_status kea_asset_at(const kea_pack *pack, size_t index, kea_asset *out)
{
    if (index >= kea_asset_count(pack))
        return kea_miss(out, KEA_NOT_FOUND);
    return pack->overlay ? kea_overlaid_at(pack, index, out)
                         : kea_describe_lower(pack, index, (uint32_t)index, out);
}

kea_status kea_record_of(const kea_pack **pack, const kea_asset *asset,
                         const unsigned char **record)
{
    if (!kea_has_file(*pack, asset->file))
        return KEA_BAD_ARGUMENT;
    *pack = kea_file(*pack, asset->file);
    if (asset->record >= (*pack)->sections[KEA_ASSETS].count)
        return KEA_BAD_ARGUMENT;
    *record = kea_item(*pack, KEA_ASSETS, asset->record);
    if (!kea_record_is_whole(*record))
        return KEA_DAMAGED;
    return kea_load64(*record + KEA_ASSET_GUID) == asset->guid ? KEA_OK : KEA_BAD_ARGUMENT;
}

/* Most buckets hold one record or none. Halving keeps a crowded one cheap as well. */
static kea_status kea_search_file(const kea_pack *pack, uint64_t guid, kea_asset *out)
{
    size_t bucket = kea_bucket_of(guid, pack->bucket_bits);
    size_t low = kea_load32(kea_item(pack, KEA_BUCKETS, bucket));
    size_t high = kea_load32(kea_item(pack, KEA_BUCKETS, bucket + 1));
    int in_range = low <= high && high <= pack->sections[KEA_ASSETS].count;
#ifdef __GNUC__
    /* In a large pack each record is a wait for memory, so wait for them all at once. */
    if (in_range && low < high) {
        __builtin_prefetch(kea_item(pack, KEA_ASSETS, low));
        __builtin_prefetch(kea_item(pack, KEA_ASSETS, high - 1));
    }
#endif
    while (in_range && low < high) {
        size_t middle = low + (high - low) / 2;
        uint64_t found = kea_load64(kea_item(pack, KEA_ASSETS, middle) + KEA_ASSET_GUID);
        if (found == guid)
            return kea_describe(pack, (uint32_t)middle, (uint32_t)middle, out);
        if (found < guid)
            low = middle + 1;
        else
            high = middle;
    }
    return kea_miss(out, in_range ? KEA_NOT_FOUND : KEA_DAMAGED);
}

static kea_status kea_search_stack(const kea_pack *pack, uint64_t guid, kea_asset *out)
{
    const kea_stack *stack = pack->stack;
    const uint32_t *bucket = stack->buckets + kea_bucket_of(guid, stack->bucket_bits);
    size_t index = kea_seek(stack->assets, bucket[0], bucket[1] - bucket[0], guid);
    if (index == bucket[1] || stack->assets[index].guid != guid)
        return kea_miss(out, KEA_NOT_FOUND);
    return kea_describe_lower(pack, index, (uint32_t)index, out);
}

kea_status kea_search_lower(const kea_pack *pack, uint64_t guid, kea_asset *out)
{
    return pack->stack ? kea_search_stack(pack, guid, out) : kea_search_file(pack, guid, out);
}

kea_status kea_search(const kea_pack *pack, uint64_t guid, kea_asset *out)
{
    return pack->overlay ? kea_search_overlaid(pack, guid, out) : kea_search_lower(pack, guid, out);
}

kea_status kea_tell(const kea_pack *pack, kea_lookup_kind kind, uint64_t guid, const char *name,
                    kea_status status)
{
    if (pack->options.on_lookup) {
        kea_lookup lookup;
        lookup.guid = guid;
        lookup.name = name;
        lookup.kind = kind;
        lookup.status = status;
        pack->options.on_lookup(pack->options.context, &lookup);
    }
    return status;
}

static kea_status kea_look_up(const kea_pack *pack, kea_lookup_kind kind, uint64_t guid,
                              const char *name, kea_asset *out)
{
    kea_status status = kea_search(pack, guid, out);
    return kea_tell(pack, kind, guid, out->name ? out->name : name, status);
}

kea_status kea_get(const kea_pack *pack, const AssetID *id, kea_asset *out)
{
    return kea_look_up(pack, KEA_LOOKUP_GET, kea_guid(id), NULL, out);
}

kea_status kea_probe(const kea_pack *pack, const WeakAssetID *id, kea_asset *out)
{
    return kea_look_up(pack, KEA_LOOKUP_PROBE, kea_weak_guid(id), NULL, out);
}

kea_status kea_find_name(const kea_pack *pack, const char *name, kea_asset *out)
{
    return kea_look_up(pack, KEA_LOOKUP_NAME, kea_name_guid(name), name, out);
}

kea_status kea_find_guid(const kea_pack *pack, uint64_t guid, kea_asset *out)
{
    return kea_look_up(pack, KEA_LOOKUP_GUID, guid, NULL, out);
}
