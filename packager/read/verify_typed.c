/* Checks each asset of a pack as its type says, and that no typed information is left over. */
#include "packager/read/verify.h"
#include "packager/types/footer.h"
#include "packager/types/type.h"
#include "runtime/kea_private.h"

static bool place_agrees(const kea_pack *pack, const kea_asset *asset, size_t *next)
{
    kea_atlas_info place;
    ++*next;
    return kea_load32(pack->bytes + KEA_HEADER_FEATURES) & KEA_FEATURE_ATLASES &&
           kea_get_atlas_info(pack, asset, &place) == KEA_OK &&
           kp_is_accounted_for(pack, asset, place.page);
}

/* `next` counts the records of typed information that have been met. */
static bool agrees(const kea_pack *pack, const kea_asset *asset, size_t *next)
{
    const kp_asset_type *type = kp_type_of(asset->type);
    uint32_t number = kea_load32(kea_item(pack, KEA_ASSETS, asset->index) + KEA_ASSET_INFO);
    return asset->type != KEA_TYPE_NONE && number == (type->has_info ? (*next)++ : KEA_ABSENT) &&
           (!type->verify || type->verify(pack, asset)) &&
           (!kea_is_in_atlas(pack, asset) || place_agrees(pack, asset, next));
}

bool kp_verify_typed(const kp_reader *reader, kp_diag *diag)
{
    const kea_pack *pack = reader->pack;
    size_t next = 0;
    kea_asset asset;
    for (size_t i = 0; kea_asset_at(pack, i, &asset) == KEA_OK; i++) {
        if (agrees(pack, &asset, &next))
            continue;
        kp_label label = kp_label_of(reader, asset.guid);
        return kp_fail_damaged(reader, diag,
                               "the typed information of '%s' does not agree with the rest",
                               kp_label_text(&label));
    }
    return next == pack->sections[KEA_TYPED_INFO].count ||
           kp_fail_damaged(reader, diag, "it has typed information that belongs to no asset");
}
