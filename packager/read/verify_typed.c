/* Typed information: each image, sheet and sound has its own, which agrees with its size, and its
 * footer accounts for every asset that it names. */
#include "packager/read/verify.h"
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

/* An omitted asset is a weak reference, and another file of the stack may be what lists the hole.
 */
static size_t excused_weak_count(const kea_pack *pack, const kea_asset *asset)
{
    return kea_load32(pack->bytes + KEA_HEADER_FEATURES) & KEA_FEATURE_STACKS
               ? record_field(pack, asset, KEA_ASSET_WEAK_COUNT)
               : 0;
}

static bool is_needed_or_hole(const kea_pack *pack, const kea_asset *asset, uint64_t guid)
{
    size_t first = record_field(pack, asset, KEA_ASSET_FOOTER);
    size_t needs = record_field(pack, asset, KEA_ASSET_NEED_COUNT);
    return lists(pack, KEA_FOOTERS, first, needs, guid) ||
           lists(pack, KEA_FOOTERS, first + needs, excused_weak_count(pack, asset), guid) ||
           lists(pack, KEA_HOLES, 0, pack->sections[KEA_HOLES].count, guid);
}

static bool is_absent_or_of_type(const kea_pack *pack, uint64_t guid, uint32_t type)
{
    kea_asset found;
    return kea_search(pack, guid, &found) != KEA_OK || found.type == type;
}

static bool sheet_is_sound(const kea_pack *pack, const kea_asset *sheet)
{
    kea_sheet_info info;
    if (kea_get_sheet_info(pack, sheet, &info) != KEA_OK ||
        info.piece_count > record_field(pack, sheet, KEA_ASSET_NEED_COUNT) +
                               excused_weak_count(pack, sheet) + pack->sections[KEA_HOLES].count)
        return false;
    uint32_t type = sheet->type == KEA_TYPE_TILESET ? KEA_TYPE_TILE : KEA_TYPE_SPRITE;
    uint64_t *pieces = kp_alloc(info.piece_count, sizeof *pieces);
    size_t count = 0;
    /* A payload that cannot be read is for kp_verify_data, which names it. */
    kea_asset_pieces(pack, sheet, pieces, info.piece_count, &count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = is_needed_or_hole(pack, sheet, pieces[i]) &&
             is_absent_or_of_type(pack, pieces[i], type);
    free(pieces);
    return ok;
}

static bool sound_is_sound(const kea_pack *pack, const kea_asset *sound)
{
    kea_sound_info info;
    if (kea_get_sound_info(pack, sound, &info) != KEA_OK || info.rate == 0)
        return false;
    if (info.end != KEA_SOUND_GOES_ON)
        return info.next == 0;
    return info.next == sound->guid || is_needed_or_hole(pack, sound, info.next);
}

static bool info_is_sound(const kea_pack *pack, const kea_asset *asset)
{
    kea_image_info image;
    if (asset->type == KEA_TYPE_SOUND)
        return sound_is_sound(pack, asset);
    if (asset->type == KEA_TYPE_SPRITESHEET || asset->type == KEA_TYPE_TILESET)
        return sheet_is_sound(pack, asset);
    return kea_get_image_info(pack, asset, &image) == KEA_OK;
}

bool kp_verify_typed(const kp_reader *reader, kp_diag *diag)
{
    const kea_pack *pack = reader->pack;
    size_t next = 0;
    kea_asset asset;
    for (size_t i = 0; kea_asset_at(pack, i, &asset) == KEA_OK; i++) {
        uint32_t number = record_field(pack, &asset, KEA_ASSET_INFO);
        if (asset.type <= KEA_TYPE_TILE ? number == next++ && info_is_sound(pack, &asset)
                                        : number == KEA_ABSENT)
            continue;
        kp_label label = kp_label_of(reader, asset.guid);
        return kp_fail_damaged(reader, diag,
                               "the typed information of '%s' does not agree with the rest",
                               kp_label_text(&label));
    }
    return next == pack->sections[KEA_TYPED_INFO].count ||
           kp_fail_damaged(reader, diag, "it has typed information that belongs to no asset");
}
