local check = require "support.check"
local shell = require "support.shell"
local small_game = require "support.small_game"

local GAME = [[
#include "assets.h"
#include "kea.h"
#include <stdio.h>
int main(int count, char **words)
{
    kea_pack *pack;
    kea_asset found[64];
    kea_tags tags = {0};
    size_t winners;
    if (kea_open(words[1], NULL, &pack) || kea_get(pack, &FILE_A_TXT, found))
        return 1;
    tags.type = words[2][0] == 'b' ? KEA_TYPE_BINARY : 0;
    for (int i = 3; i < count; i += 2)
        kea_tags_add_weak(&tags, words[i], words[i + 1]);
    if (kea_best_match(pack, &tags, found, 64, &winners))
        return 1;
    for (size_t i = 0; i < winners; i++)
        puts(found[i].name);
    kea_close(pack);
    return 0;
}
]]

check.test("find --best gives what a game gets, in its order", function()
  math.randomseed(4)
  local function pair()
    return "k" .. math.random(3), ({ "v", "V" })[math.random(2)] .. math.random(3)
  end
  local files, records = { ["src/main.c"] = GAME }, {}
  for n = 1, 40 do
    files[("assets/%d.dat"):format(n)] = n % 3 == 0 and "\0\1\2" or "text"
    records[n] = ("asset %d.dat"):format(n)
    for _ = 1, math.random(0, 4) do records[n] = records[n] .. (" tag:%s=%s"):format(pair()) end
  end
  files["assets.kesa"] = table.concat(records, "\n")
  local folder = small_game.new('game { sources = { "src/*.c" } }\n\z
    sku "s" { keep = "**", exclude = "1*" }', files)
  folder:ok "build"
  local winners = 0
  for round = 1, 16 do
    local narrow = round % 4 == 0
    local game = { "build/s/g", "build/s/g.kea", narrow and "binary" or "any" }
    local find = { "find", "--best", "--sku=s", narrow and "--type=binary" or nil }
    for _ = 1, math.random(5) do
      local key, value = pair()
      table.move({ key, value }, 1, 2, #game + 1, game)
      find[#find + 1] = ("--tag=%s=%s"):format(key, value)
    end
    local expected = shell.lines(folder:sh(game))
    check.equal(folder:lines(table.unpack(find)), expected, table.concat(find, " "))
    winners = winners + #expected
  end
  assert(winners > 16)
end)
