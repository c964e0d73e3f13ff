/* Footers, holes and an asset's tags. */
#include "kea_private.h"

#include <string.h>

static kea_status kea_copy_guids(const kea_pack *pack, kea_section_id section, uint64_t first,
                                 size_t length, uint64_t *out, size_t capacity, size_t *count)
{
    size_t i;
    if (!kea_within(first, length, pack->sections[section].count))
        return KEA_DAMAGED;
    for (i = 0; i < length && i < capacity; i++)
        out[i] = kea_load64(kea_item(pack, section, (size_t)first + i));
    *count = length;
    return KEA_OK;
}

kea_status kea_asset_needs(const kea_pack *pack, const kea_asset *asset, uint64_t *out,
                           size_t capacity, size_t *count)
{
    const unsigned char *record = NULL;
    kea_status status = kea_record_of(&pack, asset, &record);
    *count = 0;
    if (status != KEA_OK)
        return status;
    return kea_copy_guids(pack, KEA_FOOTERS, kea_load32(record + KEA_ASSET_FOOTER),
                          kea_load32(record + KEA_ASSET_NEED_COUNT), out, capacity, count);
}

kea_status kea_asset_weak(const kea_pack *pack, const kea_asset *asset, uint64_t *out,
                          size_t capacity, size_t *count)
{
    const unsigned char *record = NULL;
    kea_status status = kea_record_of(&pack, asset, &record);
    uint64_t footer;
    *count = 0;
    if (status != KEA_OK)
        return status;
    footer = kea_load32(record + KEA_ASSET_FOOTER);
    return kea_copy_guids(pack, KEA_FOOTERS, footer + kea_load32(record + KEA_ASSET_NEED_COUNT),
                          kea_load32(record + KEA_ASSET_WEAK_COUNT), out, capacity, count);
}

kea_status kea_holes(const kea_pack *pack, uint64_t *out, size_t capacity, size_t *count)
{
    kea_hole_cursor cursor = {0, 0};
    uint64_t guid;
    for (*count = 0; kea_next_hole(pack, &cursor, &guid); ++*count)
        if (*count < capacity)
            out[*count] = guid;
    return KEA_OK;
}

kea_status kea_tag_at(const kea_pack *pack, uint32_t index, kea_tag *out)
{
    const unsigned char *key, *value;
    if (index >= pack->sections[KEA_TAG_VALUES].count)
        return KEA_DAMAGED;
    value = kea_item(pack, KEA_TAG_VALUES, index);
    if (kea_load32(value + KEA_VALUE_KEY) >= pack->sections[KEA_TAG_KEYS].count)
        return KEA_DAMAGED;
    key = kea_item(pack, KEA_TAG_KEYS, kea_load32(value + KEA_VALUE_KEY));
    memset(out, 0, sizeof *out);
    out->key = kea_string(pack, KEA_TAG_TEXT, kea_load32(key + KEA_KEY_TEXT));
    out->value = kea_string(pack, KEA_TAG_TEXT, kea_load32(value + KEA_VALUE_TEXT));
    out->key_guid = kea_load64(key + KEA_KEY_GUID);
    out->pair_guid = kea_load64(value + KEA_VALUE_GUID);
    return out->key && out->value ? KEA_OK : KEA_DAMAGED;
}

kea_status kea_list_tags(const kea_pack *pack, const kea_asset *asset, int with_sets, kea_tag *out,
                         size_t capacity, size_t *count)
{
    const unsigned char *record = NULL;
    kea_status status = kea_record_of(&pack, asset, &record);
    size_t first, length, listed = 0, i;
    int hides_sets;
    *count = 0;
    if (status != KEA_OK)
        return status;
    first = kea_load32(record + KEA_ASSET_FIRST_TAG);
    length = kea_load16(record + KEA_ASSET_TAG_COUNT);
    if (!kea_within(first, length, pack->sections[KEA_ASSET_TAGS].count))
        return KEA_DAMAGED;
    hides_sets = !with_sets && (kea_load32(pack->bytes + KEA_HEADER_FEATURES) & KEA_FEATURE_SETS);
    for (i = 0; i < length && (hides_sets || i < capacity); i++) {
        kea_tag tag;
        if (kea_tag_at(pack, kea_load32(kea_item(pack, KEA_ASSET_TAGS, first + i)), &tag) != KEA_OK)
            return KEA_DAMAGED;
        if (hides_sets && kea_is_set_key(tag.key))
            continue;
        if (listed < capacity)
            out[listed] = tag;
        listed++;
    }
    *count = listed + (length - i);
    return KEA_OK;
}

kea_status kea_asset_tags(const kea_pack *pack, const kea_asset *asset, kea_tag *out,
                          size_t capacity, size_t *count)
{
    return kea_list_tags(pack, asset, 0, out, capacity, count);
}
