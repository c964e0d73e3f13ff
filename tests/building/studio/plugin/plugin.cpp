#include "engine.h"

const AssetID *dead_in_plugin()
{
    return &FILE_DEAD_PLUGIN_TXT;
}

extern "C" EXPORTED const AssetID *plugin_effect()
{
    return &FILE_EFFECT_TXT;
}

extern "C" EXPORTED const AssetID *plugin_icon()
{
    return icon();
}
