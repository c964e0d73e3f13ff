/* The invariants of the index. Its checksum has passed, so these catch a faulty writer. Each check
 * relies on those before it. */
#include "packager/formats/bytes.h"
#include "packager/kea/fingerprint.h"
#include "packager/read/verify.h"

static size_t count_of(const kea_pack *pack, kea_section_id section)
{
    return pack->sections[section].count;
}

static uint32_t field32(const kea_pack *pack, kea_section_id section, size_t index, size_t field)
{
    return kea_load32(kea_item(pack, section, index) + field);
}

/* Every section that has GUIDs has them first. */
static uint64_t guid_at(const kea_pack *pack, kea_section_id section, size_t index)
{
    return kea_load64(kea_item(pack, section, index));
}

static uint64_t sort_key(const kea_pack *pack, kea_section_id section, size_t index)
{
    return kea_item_size(section) == sizeof(uint32_t) ? field32(pack, section, index, 0)
                                                      : guid_at(pack, section, index);
}

/* The range is inside the section, in order, and has no repeats. */
static bool ascends(const kea_pack *pack, kea_section_id section, size_t first, size_t count)
{
    if (!kea_within(first, count, count_of(pack, section)))
        return false;
    for (size_t i = first + 1; i < first + count; i++)
        if (sort_key(pack, section, i - 1) >= sort_key(pack, section, i))
            return false;
    return true;
}

static bool sections_are_sound(const kea_pack *pack)
{
    uint64_t next = KEA_HEADER_SIZE;
    for (size_t id = 0; id < KEA_SECTION_SLOTS; id++) {
        const unsigned char *slot = pack->bytes + KEA_HEADER_SECTIONS + id * KEA_SLOT_SIZE;
        uint64_t offset = kea_load64(slot + KEA_SLOT_OFFSET);
        uint64_t length = kea_load64(slot + KEA_SLOT_LENGTH);
        if (offset != (length ? next : 0) || !kea_within(offset, length, pack->data_offset))
            return false;
        next += kea_align(length, KEA_SECTION_ALIGNMENT);
    }
    return next == pack->data_offset && count_of(pack, KEA_DIGESTS) == count_of(pack, KEA_ASSETS);
}

static bool records_are_sound(const kea_pack *pack)
{
    static const uint32_t feature_of[] = {
        [KEA_CODEC_ZLIB] = KEA_FEATURE_ZLIB, [KEA_CODEC_ZSTD] = KEA_FEATURE_ZSTD};
    bool names = kea_load32(pack->bytes + KEA_HEADER_FLAGS) & KEA_FLAG_NAMES;
    uint32_t features = kea_load32(pack->bytes + KEA_HEADER_FEATURES);
    for (size_t i = 0; i < count_of(pack, KEA_ASSETS); i++) {
        kea_asset asset;
        unsigned codec = kea_item(pack, KEA_ASSETS, i)[KEA_ASSET_CODEC];
        if (kea_asset_at(pack, i, &asset) != KEA_OK || !asset.name != !names ||
            (asset.name && kea_name_guid(asset.name) != asset.guid) || asset.type == 0 ||
            codec >= KP_COUNT(feature_of) || (feature_of[codec] & ~features) ||
            (codec == KEA_CODEC_NONE) != (asset.stored_size == asset.size))
            return false;
    }
    return ascends(pack, KEA_ASSETS, 0, count_of(pack, KEA_ASSETS)) &&
           (names || count_of(pack, KEA_NAMES) == 0);
}

static bool buckets_are_sound(const kea_pack *pack)
{
    size_t asset = 0;
    for (size_t bucket = 0; bucket < count_of(pack, KEA_BUCKETS); bucket++) {
        while (asset < count_of(pack, KEA_ASSETS) &&
               kea_bucket_of(guid_at(pack, KEA_ASSETS, asset), pack->bucket_bits) < bucket)
            asset++;
        if (field32(pack, KEA_BUCKETS, bucket, 0) != asset)
            return false;
    }
    return true;
}

static bool footers_are_sound(const kea_pack *pack)
{
    size_t next = 0;
    for (size_t i = 0; i < count_of(pack, KEA_ASSETS); i++) {
        size_t needs = field32(pack, KEA_ASSETS, i, KEA_ASSET_NEED_COUNT);
        size_t weak = field32(pack, KEA_ASSETS, i, KEA_ASSET_WEAK_COUNT);
        if (field32(pack, KEA_ASSETS, i, KEA_ASSET_FOOTER) != next ||
            !ascends(pack, KEA_FOOTERS, next, needs) ||
            !ascends(pack, KEA_FOOTERS, next + needs, weak))
            return false;
        next += needs + weak;
    }
    return next == count_of(pack, KEA_FOOTERS);
}

static bool holes_are_sound(const kea_pack *pack)
{
    kea_asset asset;
    for (size_t i = 0; i < count_of(pack, KEA_HOLES); i++)
        if (kea_find_guid(pack, guid_at(pack, KEA_HOLES, i), &asset) != KEA_NOT_FOUND)
            return false;
    return ascends(pack, KEA_HOLES, 0, count_of(pack, KEA_HOLES));
}

static bool tag_maps_are_sound(const kea_pack *pack)
{
    size_t next = 0;
    for (size_t i = 0; i < count_of(pack, KEA_TAG_KEYS); i++) {
        const char *key =
            kea_string(pack, KEA_TAG_TEXT, field32(pack, KEA_TAG_KEYS, i, KEA_KEY_TEXT));
        size_t count = field32(pack, KEA_TAG_KEYS, i, KEA_KEY_COUNT);
        if (!key || kea_key_guid(key) != guid_at(pack, KEA_TAG_KEYS, i) || count == 0 ||
            field32(pack, KEA_TAG_KEYS, i, KEA_KEY_FIRST) != next ||
            !ascends(pack, KEA_TAG_VALUES, next, count))
            return false;
        for (; count > 0; count--, next++) {
            const char *value =
                kea_string(pack, KEA_TAG_TEXT, field32(pack, KEA_TAG_VALUES, next, KEA_VALUE_TEXT));
            if (!value || kea_pair_guid(key, value) != guid_at(pack, KEA_TAG_VALUES, next) ||
                field32(pack, KEA_TAG_VALUES, next, KEA_VALUE_KEY) != i)
                return false;
        }
    }
    return next == count_of(pack, KEA_TAG_VALUES) &&
           ascends(pack, KEA_TAG_KEYS, 0, count_of(pack, KEA_TAG_KEYS));
}

static size_t tag_count(const kea_pack *pack, size_t asset)
{
    return kea_load16(kea_item(pack, KEA_ASSETS, asset) + KEA_ASSET_TAG_COUNT);
}

static bool asset_tags_are_sound(const kea_pack *pack)
{
    size_t next = 0;
    for (size_t i = 0; i < count_of(pack, KEA_ASSETS); i++) {
        if (field32(pack, KEA_ASSETS, i, KEA_ASSET_FIRST_TAG) != next ||
            !ascends(pack, KEA_ASSET_TAGS, next, tag_count(pack, i)))
            return false;
        next += tag_count(pack, i);
    }
    for (size_t i = 0; i < next; i++)
        if (field32(pack, KEA_ASSET_TAGS, i, 0) >= count_of(pack, KEA_TAG_VALUES))
            return false;
    return next == count_of(pack, KEA_ASSET_TAGS);
}

static bool has_tag(const kea_pack *pack, size_t asset, size_t value)
{
    size_t low = field32(pack, KEA_ASSETS, asset, KEA_ASSET_FIRST_TAG);
    for (size_t high = low + tag_count(pack, asset); low < high;) {
        size_t middle = low + (high - low) / 2, found = field32(pack, KEA_ASSET_TAGS, middle, 0);
        if (found == value)
            return true;
        if (found < value)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

static bool has_type(const kea_pack *pack, size_t asset, size_t type)
{
    return kea_item(pack, KEA_ASSETS, asset)[KEA_ASSET_TYPE] == type;
}

/* The range starts at `*next`, which moves past it, and lists only assets that have `wanted`. */
static bool range_is_sound(const kea_pack *pack, const unsigned char *range, size_t *next,
                           bool (*has)(const kea_pack *, size_t, size_t), size_t wanted)
{
    size_t count = kea_load32(range + KEA_RANGE_COUNT);
    if (kea_load32(range + KEA_RANGE_FIRST) != *next || !ascends(pack, KEA_INDICES, *next, count))
        return false;
    for (; count > 0; count--) {
        size_t asset = field32(pack, KEA_INDICES, (*next)++, 0);
        if (asset >= count_of(pack, KEA_ASSETS) || !has(pack, asset, wanted))
            return false;
    }
    return true;
}

static bool is_taken(const kea_pack *pack, size_t slot)
{
    return field32(pack, KEA_PAIRS, slot, KEA_PAIR_RANGE + KEA_RANGE_COUNT) > 0;
}

static bool pairs_are_sound(const kea_pack *pack)
{
    size_t values = count_of(pack, KEA_TAG_VALUES), capacity = count_of(pack, KEA_PAIRS);
    size_t taken = 0, next = 0;
    for (size_t slot = 0; slot < capacity; slot++)
        taken += is_taken(pack, slot);
    if (taken != values || (capacity & (capacity - 1)) || capacity * 7 < values * 10)
        return false;
    for (size_t value = 0; value < values; value++) {
        uint64_t guid = guid_at(pack, KEA_TAG_VALUES, value);
        size_t slot = kea_pair_home(guid, capacity);
        while (is_taken(pack, slot) && guid_at(pack, KEA_PAIRS, slot) != guid)
            slot = (slot + 1) & (capacity - 1);
        if (!is_taken(pack, slot) ||
            !range_is_sound(pack, kea_item(pack, KEA_PAIRS, slot) + KEA_PAIR_RANGE, &next, has_tag,
                            value))
            return false;
    }
    return next == count_of(pack, KEA_ASSET_TAGS);
}

static bool types_are_sound(const kea_pack *pack)
{
    size_t first = count_of(pack, KEA_ASSET_TAGS), next = first;
    for (size_t type = 0; type < count_of(pack, KEA_TYPES); type++)
        if (!range_is_sound(pack, kea_item(pack, KEA_TYPES, type), &next, has_type, type))
            return false;
    return next - first == count_of(pack, KEA_ASSETS) && next == count_of(pack, KEA_INDICES);
}

static bool part_names_are_sound(const kea_pack *pack)
{
    size_t next = 0;
    for (size_t i = count_of(pack, KEA_PARTS) + (kea_kind(pack) == KEA_PACK_PART); i > 0; i--) {
        const char *name = kea_string(pack, KEA_PART_NAMES, (uint32_t)next);
        if (!name || !*name)
            return false;
        next += strlen(name) + 1;
    }
    return next == count_of(pack, KEA_PART_NAMES);
}

static bool stacking_is_sound(const kea_pack *pack)
{
    uint32_t kind = kea_kind(pack), volume = kea_load32(pack->bytes + KEA_HEADER_VOLUME);
    bool has_volumes = count_of(pack, KEA_VOLUMES), has_parts = count_of(pack, KEA_PARTS);
    bool announced = kea_load32(pack->bytes + KEA_HEADER_FEATURES) & KEA_FEATURE_STACKS;
    return announced == (kind != KEA_PACK_WHOLE || has_volumes || has_parts) &&
           (count_of(pack, KEA_BASES) > 0) == (kind == KEA_PACK_ADDON || kind == KEA_PACK_PATCH) &&
           (kind == KEA_PACK_PATCH || count_of(pack, KEA_REMOVED) == 0) &&
           (kind == KEA_PACK_VOLUME ? volume >= 2 && !has_volumes : volume == 0) &&
           (kind < KEA_PACK_PART || !has_parts) && part_names_are_sound(pack) &&
           (kea_load32(pack->bytes + KEA_HEADER_KIND) == KEA_PACK_ADDON ||
            count_of(pack, KEA_TAKEN) == 0) &&
           ascends(pack, KEA_TAKEN, 0, count_of(pack, KEA_TAKEN)) &&
           ascends(pack, KEA_REMOVED, 0, count_of(pack, KEA_REMOVED));
}

static bool fingerprint_is_sound(const kea_pack *pack)
{
    return kp_same_digest(kp_fingerprint(pack->bytes, pack->sections),
                          kp_load_digest(pack->bytes + KEA_HEADER_FINGERPRINT));
}

bool kp_verify_index(const kp_reader *reader, kp_diag *diag)
{
    static const struct {
        bool (*is_sound)(const kea_pack *pack);
        const char *part;
    } checks[] = {
        {sections_are_sound, "table of sections"},
        {records_are_sound, "table of assets"},
        {buckets_are_sound, "table of buckets"},
        {footers_are_sound, "table of footers"},
        {holes_are_sound, "list of holes"},
        {tag_maps_are_sound, "table of tags"},
        {asset_tags_are_sound, "list of each asset's tags"},
        {pairs_are_sound, "hash table of tags"},
        {types_are_sound, "table of types"},
        {stacking_is_sound, "list of bases, removals, volumes and parts"},
    };
    for (size_t i = 0; i < KP_COUNT(checks); i++)
        if (!checks[i].is_sound(reader->pack))
            return kp_fail_damaged(reader, diag, "its %s does not agree with the rest",
                                   checks[i].part);
    return kp_verify_typed(reader, diag) &&
           (fingerprint_is_sound(reader->pack) ||
            kp_fail_damaged(reader, diag, "its fingerprint does not agree with the rest"));
}
