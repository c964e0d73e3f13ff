#include "engine.h"

#include <stdio.h>

const AssetID *dead_in_engine()
{
    return &FILE_DEAD_ENGINE_TXT;
}

const AssetID *icon()
{
    return &FILE_ICON_TXT;
}

void show(const char *pack_path, uint64_t guid)
{
    kea_pack *pack;
    kea_asset asset;
    char text[32] = "";
    if (kea_open(pack_path, nullptr, &pack))
        return;
    if (!kea_find_guid(pack, guid, &asset) && !kea_read(pack, &asset, 0, text, asset.size))
        printf("%s ", text);
    kea_close(pack);
}
