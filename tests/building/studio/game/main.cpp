#include "engine.h"

#include <map>
#include <stdio.h>
#ifndef _WIN32
#include <dlfcn.h>
#endif

template <const AssetID *Id> struct Sprite {
    static const AssetID *id()
    {
        return Id;
    }
};
struct EXPORTED Title : Sprite<&FILE_TITLE_TXT> {
};

const AssetID *dead_in_game()
{
    return &FILE_DEAD_GAME_TXT;
}

const std::map<int, const AssetID *> &unused_map()
{
    static const std::map<int, const AssetID *> map = {{1, &FILE_CURED_MAP_TXT}};
    return map;
}

struct Screen {
    virtual const AssetID *picture()
    {
        return Title::id();
    }
    const AssetID *uncalled()
    {
        return &FILE_CURED_VIRTUAL_TXT;
    }
};

const AssetID *volatile registry;
void register_unused()
{
    registry = &FILE_CURED_REGISTRY_TXT;
}

#ifndef _WIN32
/* The plug-in's IDs are gone after dlclose, but a GUID is only a number. */
static void show_plugin(const char *pack, const char *path)
{
    void *plugin = dlopen(path, RTLD_NOW);
    uint64_t effect = kea_guid(((const AssetID *(*)())dlsym(plugin, "plugin_effect"))());
    const AssetID *its_icon = ((const AssetID *(*)())dlsym(plugin, "plugin_icon"))();
    if (its_icon != &FILE_ICON_TXT && kea_guid(its_icon) == kea_guid(&FILE_ICON_TXT))
        printf("same-guid ");
    dlclose(plugin);
    show(pack, effect);
}
#endif

int main(int, char **arguments)
{
    Screen screen, *volatile shown = &screen;
    show(arguments[1], kea_guid(shown->picture()));
#ifndef _WIN32
    show_plugin(arguments[1], arguments[2]);
#endif
    printf("%s", EDITION);
}
