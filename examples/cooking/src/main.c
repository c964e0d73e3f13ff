/* Says which format each asset has in the pack. The IDs are the same in every SKU. */
#include "assets.h"
#include "kea.h"

#include <stdio.h>
#include <string.h>

static const char *format_of(const kea_pack *pack, const AssetID *id)
{
    static const struct {
        const char *name, *mark;
        size_t offset;
    } formats[] = {
        {"SPIR-V", "\x03\x02\x23\x07", 0}, {"DDS", "DDS ", 0},
        {"ASTC", "\x13\xab\xa1\x5c", 0},   {"Vorbis", "\x01vorbis", 28},
        {"Opus", "OpusHead", 28},
    };
    char start[36];
    kea_asset asset;
    if (kea_get(pack, id, &asset) != KEA_OK ||
        kea_read(pack, &asset, 0, start, sizeof start) != KEA_OK)
        return "unreadable";
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (memcmp(start + formats[i].offset, formats[i].mark, strlen(formats[i].mark)) == 0)
            return formats[i].name;
    return "unknown";
}

int main(int count, char **arguments)
{
    kea_pack *pack;
    if (count != 2 || kea_open(arguments[1], NULL, &pack) != KEA_OK) {
        fputs("usage: cooking PACK\n", stderr);
        return 1;
    }
    printf("shader: %s\n", format_of(pack, &FILE_SHADERS_WALL_FRAG));
    printf("texture: %s\n", format_of(pack, &FILE_TEXTURES_BRICKS_TGA));
    printf("music: %s\n", format_of(pack, &FILE_MUSIC_THEME_WAV));
    kea_close(pack);
}
