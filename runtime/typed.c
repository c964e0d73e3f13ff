/* What images, sheets and sounds are like. */
#include "kea_private.h"

#include <string.h>

enum {
    KEA_IMAGE_TYPES = 1 << KEA_TYPE_BITMAP | 1 << KEA_TYPE_SPRITE | 1 << KEA_TYPE_TILE,
    KEA_SHEET_TYPES = 1 << KEA_TYPE_SPRITESHEET | 1 << KEA_TYPE_TILESET,
    KEA_SOUND_TYPES = 1 << KEA_TYPE_SOUND
};

/* `types` has a bit for each that will do. `*size` is the asset's, by its record. */
static kea_status kea_info_of(const kea_pack *pack, const kea_asset *asset, unsigned types,
                              const unsigned char **info, uint64_t *size)
{
    const unsigned char *record = NULL;
    uint32_t number;
    kea_status status = kea_record_of(&pack, asset, &record);
    if (status != KEA_OK)
        return status;
    if (record[KEA_ASSET_TYPE] > KEA_TYPE_SSWM || !(types >> record[KEA_ASSET_TYPE] & 1))
        return KEA_WRONG_TYPE;
    number = kea_load32(record + KEA_ASSET_INFO);
    if (number >= pack->sections[KEA_TYPED_INFO].count)
        return KEA_DAMAGED;
    *info = kea_item(pack, KEA_TYPED_INFO, number);
    *size = kea_load64(record + KEA_ASSET_LENGTH);
    return kea_load32(*info + KEA_INFO_CHECK) == kea_info_check(*info, asset->guid) ? KEA_OK
                                                                                    : KEA_DAMAGED;
}

static float kea_load_float(const unsigned char *at)
{
    uint32_t bits = kea_load32(at);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static int kea_has_place(const unsigned char *info)
{
    return (kea_load32(info + KEA_INFO_FLAGS) & KEA_INFO_IN_ATLAS) != 0;
}

kea_status kea_get_image_info(const kea_pack *pack, const kea_asset *asset, kea_image_info *out)
{
    const unsigned char *info = NULL;
    uint64_t size = 0, pixels;
    kea_status status = kea_info_of(pack, asset, KEA_IMAGE_TYPES, &info, &size);
    memset(out, 0, sizeof *out);
    if (status != KEA_OK)
        return status;
    /* A game sizes its buffers by either, so they must agree. */
    pixels = (uint64_t)kea_load32(info + KEA_INFO_WIDTH) * kea_load32(info + KEA_INFO_HEIGHT);
    if (size % 4 != 0 || size / 4 != (kea_has_place(info) ? 0 : pixels))
        return KEA_DAMAGED;
    out->width = kea_load32(info + KEA_INFO_WIDTH);
    out->height = kea_load32(info + KEA_INFO_HEIGHT);
    out->align_x = kea_load_float(info + KEA_INFO_ALIGN_X);
    out->align_y = kea_load_float(info + KEA_INFO_ALIGN_Y);
    out->premultiplied = (kea_load32(info + KEA_INFO_FLAGS) & KEA_INFO_PREMULTIPLIED) != 0;
    out->duration = kea_load32(info + KEA_INFO_DURATION);
    return KEA_OK;
}

int kea_is_in_atlas(const kea_pack *pack, const kea_asset *asset)
{
    const unsigned char *info = NULL;
    uint64_t size = 0;
    return kea_info_of(pack, asset, KEA_IMAGE_TYPES, &info, &size) == KEA_OK && kea_has_place(info);
}

kea_status kea_get_atlas_info(const kea_pack *pack, const kea_asset *image, kea_atlas_info *out)
{
    const unsigned char *info = NULL, *place;
    uint64_t size = 0;
    kea_atlas_info found;
    const kea_section *items;
    kea_status status = kea_info_of(pack, image, KEA_IMAGE_TYPES, &info, &size);
    memset(out, 0, sizeof *out);
    if (status != KEA_OK || !kea_has_place(info))
        return status != KEA_OK ? status : KEA_NOT_FOUND;
    items = &kea_file(pack, image->file)->sections[KEA_TYPED_INFO];
    place = info + KEA_INFO_SIZE;
    if (place == items->items + items->count * KEA_INFO_SIZE ||
        kea_load32(place + KEA_INFO_CHECK) != kea_info_check(place, ~image->guid))
        return KEA_DAMAGED;
    found = *out;
    found.page = kea_load64(place + KEA_PLACE_PAGE);
    found.x = kea_load16(place + KEA_PLACE_X);
    found.y = kea_load16(place + KEA_PLACE_Y);
    found.width = kea_load16(place + KEA_PLACE_WIDTH);
    found.height = kea_load16(place + KEA_PLACE_HEIGHT);
    found.offset_x = kea_load16(place + KEA_PLACE_LEFT);
    found.offset_y = kea_load16(place + KEA_PLACE_TOP);
    found.page_width = kea_load16(place + KEA_PLACE_PAGE_WIDTH);
    found.page_height = kea_load16(place + KEA_PLACE_PAGE_HEIGHT);
    /* A game copies by these numbers, so they must stay inside the page and the image. */
    if (!kea_within(found.x, found.width, found.page_width) ||
        !kea_within(found.y, found.height, found.page_height) ||
        !kea_within(found.offset_x, found.width, kea_load32(info + KEA_INFO_WIDTH)) ||
        !kea_within(found.offset_y, found.height, kea_load32(info + KEA_INFO_HEIGHT)))
        return KEA_DAMAGED;
    *out = found;
    return KEA_OK;
}

kea_status kea_get_sheet_info(const kea_pack *pack, const kea_asset *asset, kea_sheet_info *out)
{
    const unsigned char *info = NULL;
    uint64_t size = 0;
    kea_status status = kea_info_of(pack, asset, KEA_SHEET_TYPES, &info, &size);
    memset(out, 0, sizeof *out);
    if (status != KEA_OK)
        return status;
    if (size % sizeof(uint64_t) != 0 || size > UINT32_MAX)
        return KEA_DAMAGED;
    out->piece_count = (uint32_t)(size / sizeof(uint64_t));
    out->cell_width = kea_load32(info + KEA_INFO_WIDTH);
    out->cell_height = kea_load32(info + KEA_INFO_HEIGHT);
    out->columns = kea_load32(info + KEA_INFO_COLUMNS);
    return KEA_OK;
}

kea_status kea_asset_pieces(const kea_pack *pack, const kea_asset *sheet, uint64_t *out,
                            size_t capacity, size_t *count)
{
    kea_sheet_info info;
    kea_status status = kea_get_sheet_info(pack, sheet, &info);
    size_t wanted = info.piece_count < capacity ? info.piece_count : capacity, i;
    *count = 0;
    if (status == KEA_OK)
        status = kea_read(pack, sheet, 0, out, wanted * sizeof *out);
    if (status != KEA_OK)
        return status;
    for (i = 0; i < wanted; i++)
        out[i] = kea_load64((const unsigned char *)&out[i]);
    *count = info.piece_count;
    return KEA_OK;
}

kea_status kea_get_sound_info(const kea_pack *pack, const kea_asset *asset, kea_sound_info *out)
{
    const unsigned char *info = NULL;
    uint64_t size = 0, frame_size, loop_start = 0, loop_end;
    uint32_t flags;
    kea_status status = kea_info_of(pack, asset, KEA_SOUND_TYPES, &info, &size);
    memset(out, 0, sizeof *out);
    if (status != KEA_OK)
        return status;
    frame_size = (uint64_t)kea_load32(info + KEA_INFO_CHANNELS) * 2;
    if (frame_size == 0 || size % frame_size != 0)
        return KEA_DAMAGED;
    flags = kea_load32(info + KEA_INFO_FLAGS);
    loop_end = flags & KEA_INFO_LOOPS ? size / frame_size : 0;
    if (flags & KEA_INFO_LOOP_POINTS) {
        uint64_t end = kea_load32(info + KEA_INFO_LOOP_END);
        loop_start = kea_load32(info + KEA_INFO_LOOP_START);
        if (loop_start >= end || end > loop_end)
            return KEA_DAMAGED;
        loop_end = end;
    }
    out->loop_start = loop_start;
    out->loop_end = loop_end;
    out->frame_count = size / frame_size;
    out->first_frame = kea_load64(info + KEA_INFO_FIRST_FRAME);
    out->next = flags & KEA_INFO_LOOP_POINTS ? 0 : kea_load64(info + KEA_INFO_NEXT);
    out->rate = kea_load32(info + KEA_INFO_RATE);
    out->channels = kea_load32(info + KEA_INFO_CHANNELS);
    if (flags & (KEA_INFO_LOOPS | KEA_INFO_GOES_ON))
        out->end = flags & KEA_INFO_LOOPS ? KEA_SOUND_LOOPS : KEA_SOUND_GOES_ON;
    return KEA_OK;
}
