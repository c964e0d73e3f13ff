/* describe PACK NAME...: prints what the runtime knows of each image, sheet or sound. */
#include "kea.h"

#include <stdio.h>

static void describe(const kea_pack *pack, const kea_asset *asset)
{
    kea_image_info image;
    kea_sheet_info sheet;
    kea_sound_info sound;
    kea_asset next;
    fputs(kea_type_name(asset->type), stdout);
    if (kea_get_image_info(pack, asset, &image) == KEA_OK)
        printf(" %ux%u at %g,%g %s %ums", image.width, image.height, (double)image.align_x,
               (double)image.align_y, image.premultiplied ? "premultiplied" : "straight",
               image.duration);
    if (kea_get_sheet_info(pack, asset, &sheet) == KEA_OK)
        printf(" %u of %ux%u in %u columns", sheet.piece_count, sheet.cell_width, sheet.cell_height,
               sheet.columns);
    if (kea_get_sound_info(pack, asset, &sound) == KEA_OK) {
        printf(" %uHz x%u, %u from %u", sound.rate, sound.channels, (unsigned)sound.frame_count,
               (unsigned)sound.first_frame);
        if (sound.end == KEA_SOUND_LOOPS)
            fputs(", loops", stdout);
        if (sound.end == KEA_SOUND_GOES_ON && kea_find_guid(pack, sound.next, &next) == KEA_OK)
            printf(", then %s", next.name);
    }
    putchar('\n');
}

int main(int count, char **arguments)
{
    kea_pack *pack;
    if (count < 2 || kea_open(arguments[1], NULL, &pack) != KEA_OK)
        return 1;
    kea_asset asset;
    for (int i = 2; i < count && kea_find_name(pack, arguments[i], &asset) == KEA_OK; i++)
        describe(pack, &asset);
    kea_close(pack);
    return 0;
}
