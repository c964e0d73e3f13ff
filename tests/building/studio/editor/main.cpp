/* The editor holds the three patterns that keep an unused asset. The game holds their cures. */
#include "engine.h"

#include <map>

static const std::map<int, const AssetID *> unused_map = {{1, &FILE_MAP_TXT}};

struct Tool {
    virtual const AssetID *picture()
    {
        return &FILE_TOOL_TXT;
    }
    virtual const AssetID *uncalled()
    {
        return &FILE_VIRTUAL_TXT;
    }
};

const AssetID *volatile registry;
struct Registration {
    explicit Registration(const AssetID *id)
    {
        registry = id;
    }
};
static Registration unused_registration(&FILE_REGISTRY_TXT);

int main(int, char **arguments)
{
    Tool tool, *volatile chosen = &tool;
    show(arguments[1], kea_guid(chosen->picture()));
}
