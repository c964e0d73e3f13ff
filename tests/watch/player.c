/* player PACK: prints "NAME=BYTES" for each asset that a game sees after a refresh. */
#include "kea.h"

#include <stdio.h>

int main(int count, char **arguments)
{
    kea_pack *pack;
    size_t changed;
    if (count != 2 || kea_open(arguments[1], NULL, &pack) || kea_refresh(pack, &changed))
        return 1;
    for (size_t i = 0; i < kea_asset_count(pack); i++) {
        kea_asset asset;
        char text[256] = "";
        if (kea_asset_at(pack, i, &asset) || asset.size >= sizeof text ||
            kea_read(pack, &asset, 0, text, (size_t)asset.size))
            return 1;
        printf("%s=%s\n", asset.name, text);
    }
    kea_close(pack);
    return 0;
}
