/* A program of its own, since the golden packs have no atlas. */
#include "game.h"

#ifdef ATLAS
int main(int count, char **arguments)
{
    kea_pack *pack;
    kea_asset logo, page, sound;
    kea_atlas_info place, none;
    const void *bytes;
    if (count < 2 || kea_open(arguments[1], NULL, &pack) != KEA_OK)
        return 1;
    kea_find_name(pack, "art/logo.tga", &logo);
    kea_find_name(pack, "sfx/hum.wav", &sound);
    kea_get_atlas_info(pack, &logo, &place);
    kea_find_guid(pack, place.page, &page);
    printf("%s %ux%u, read %d, view %d, page %d, sound %d\n", page.name, place.width, place.height,
           kea_read(pack, &logo, 0, NULL, 0), kea_view(pack, &logo, &bytes),
           kea_get_atlas_info(pack, &page, &none), kea_get_atlas_info(pack, &sound, &none));
    kea_close(pack);
    return 0;
}
#endif
