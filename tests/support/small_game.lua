-- A game of one source file for tests of `build`. It prints the asset that it loads.
local Folder = require "support.folder"

local small_game = {}

small_game.main = [[
#include "assets.h"
#include "kea.h"
#include <stdio.h>
#ifndef WHICH
#define WHICH FILE_A_TXT
#endif
const AssetID *unused(void) { return &FILE_UNUSED_TXT; }
int main(int count, char **arguments)
{
    kea_pack *pack;
    kea_asset asset;
    char text[64] = "";
    if (count < 2 || kea_open(arguments[1], NULL, &pack) || kea_get(pack, &WHICH, &asset) ||
        kea_read(pack, &asset, 0, text, (size_t)asset.size))
        return 1;
    fputs(text, stdout);
    kea_close(pack);
    return 0;
}
]]

-- `lua` is what follows `project` in keapack.lua, from its line 2.
function small_game.configure(folder, lua)
  return folder:write { ["keapack.lua"] = 'project { name = "g", assets = "assets" }\n' .. lua }
end

function small_game.new(lua, files)
  local folder = Folder.new {
    ["assets/a.txt"] = "alpha", ["assets/b.txt"] = "beta", ["assets/unused.txt"] = "unused",
    ["src/main.c"] = small_game.main,
  }
  return (lua and small_game.configure(folder, lua) or folder):write(files or {})
end

function small_game.play(folder, sku)
  return folder:sh { "build/" .. sku .. "/g", "build/" .. sku .. "/g.kea" }
end

return small_game
