#include "packager/types/footer.h"

#include "runtime/kea_private.h"

static bool lists(const kea_pack *pack, kea_section_id section, size_t first, size_t count,
                  uint64_t guid)
{
    for (size_t end = first + count; first < end;) {
        size_t middle = first + (end - first) / 2;
        uint64_t found = kea_load64(kea_item(pack, section, middle));
        if (found == guid)
            return true;
        if (found < guid)
            first = middle + 1;
        else
            end = middle;
    }
    return false;
}

static uint32_t record_field(const kea_pack *pack, const kea_asset *asset, size_t field)
{
    return kea_load32(kea_item(pack, KEA_ASSETS, asset->index) + field);
}

/* An omitted asset is a weak reference. In a stack, another file may list its hole. */
static size_t excused_weak_count(const kea_pack *pack, const kea_asset *asset)
{
    return kea_load32(pack->bytes + KEA_HEADER_FEATURES) & KEA_FEATURE_STACKS
               ? record_field(pack, asset, KEA_ASSET_WEAK_COUNT)
               : 0;
}

bool kp_is_accounted_for(const kea_pack *pack, const kea_asset *asset, uint64_t guid)
{
    size_t first = record_field(pack, asset, KEA_ASSET_FOOTER);
    size_t needs = record_field(pack, asset, KEA_ASSET_NEED_COUNT);
    return lists(pack, KEA_FOOTERS, first, needs, guid) ||
           lists(pack, KEA_FOOTERS, first + needs, excused_weak_count(pack, asset), guid) ||
           lists(pack, KEA_HOLES, 0, pack->sections[KEA_HOLES].count, guid);
}

size_t kp_most_accounted_for(const kea_pack *pack, const kea_asset *asset)
{
    return record_field(pack, asset, KEA_ASSET_NEED_COUNT) + excused_weak_count(pack, asset) +
           pack->sections[KEA_HOLES].count;
}
