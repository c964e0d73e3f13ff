/* Prints every asset, a line each, which starts with its GUID. */
#include "game.h"

unsigned char *read_asset(const kea_pack *pack, const kea_asset *asset)
{
    unsigned char *bytes = malloc(asset->size + 1);
    uint64_t half = asset->size / 2;
    OK(kea_read(pack, asset, 0, bytes, half));
    OK(kea_read(pack, asset, half, bytes + half, asset->size - half));
    MUST(kea_read(pack, asset, asset->size, bytes, 1) == KEA_BAD_ARGUMENT);
    const void *view;
    kea_status status = kea_view(pack, asset, &view);
    MUST(status == KEA_NO_VIEW || (status == KEA_OK && !memcmp(view, bytes, asset->size)));
    return bytes;
}

typedef kea_status lister(const kea_pack *, const kea_asset *, uint64_t *, size_t, size_t *);

static void print_guids(const kea_pack *pack, const kea_asset *asset, const char *word, lister list)
{
    uint64_t guids[MOST];
    size_t count;
    OK(list(pack, asset, guids, MOST, &count));
    for (size_t at = 0; at < count; at++)
        printf(" %s " GUID, word, guids[at]);
}

static void print_description(const kea_pack *pack, const kea_asset *asset)
{
    kea_image_info image;
    kea_sheet_info sheet;
    kea_sound_info sound;
    if (kea_get_image_info(pack, asset, &image) != KEA_WRONG_TYPE)
        printf(" %ux%u align %g,%g premultiplied %u duration %u", image.width, image.height,
               image.align_x, image.align_y, image.premultiplied, image.duration);
    if (kea_get_sheet_info(pack, asset, &sheet) != KEA_WRONG_TYPE) {
        printf(" %u of %ux%u columns %u", sheet.piece_count, sheet.cell_width, sheet.cell_height,
               sheet.columns);
        print_guids(pack, asset, "piece", kea_asset_pieces);
    }
    if (kea_get_sound_info(pack, asset, &sound) != KEA_WRONG_TYPE)
        printf(" frames %" PRIu64 " from %" PRIu64 " rate %u channels %u end %u next " GUID,
               sound.frame_count, sound.first_frame, sound.rate, sound.channels, sound.end,
               sound.next);
}

static void print_bytes(const unsigned char *bytes, size_t size)
{
    uint32_t sum = 0;
    for (size_t at = 0; at < size; at++)
        sum = sum * 31 + bytes[at];
    printf(" size %zu ", size);
    if (size > 16)
        printf("sum %08x", sum);
    for (size_t at = 0; size <= 16 && at < size; at++)
        printf("%02x", bytes[at]);
}

void print_assets(const kea_pack *pack)
{
    for (size_t index = 0; index < kea_asset_count(pack); index++) {
        kea_asset asset;
        OK(kea_asset_at(pack, index, &asset));
        MUST(asset.index == index && asset.stored_size <= asset.size);
        printf(GUID " <%s> %s", asset.guid, asset.name ? asset.name : "",
               kea_type_name(asset.type));
        unsigned char *bytes = read_asset(pack, &asset);
        if (asset.type != KEA_TYPE_SSWM)
            print_bytes(bytes, asset.size);
        free(bytes);
        print_description(pack, &asset);
        print_guids(pack, &asset, "needs", kea_asset_needs);
        print_guids(pack, &asset, "weak", kea_asset_weak);
        kea_tag tags[MOST];
        size_t count;
        OK(kea_asset_tags(pack, &asset, tags, MOST, &count));
        for (const kea_tag *tag = tags; tag < tags + count; tag++) {
            MUST(tag->key_guid == kea_key_guid(tag->key));
            MUST(tag->pair_guid == kea_pair_guid(tag->key, tag->value));
            printf(" %s=%s", tag->key, tag->value);
        }
        printf("\n");
    }
}
